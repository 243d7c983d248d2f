package dev.weir.steps;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Meta;
import dev.weir.api.source.TombstoneFilter;
import dev.weir.api.type.Row;
import dev.weir.steps.expression.Expression;
import java.util.function.Predicate;

/** A condition that reads {@code meta}, and so can also filter tombstones, which lack fields. */
record MetaFilter(Predicate<Row> records, Expression tombstones)
    implements Predicate<Row>, TombstoneFilter {

  /** Wraps the condition's predicate if the condition reads {@code meta}. */
  static Predicate<Row> of(Predicate<Row> records, Expression condition) {
    return condition.readsMeta() ? new MetaFilter(records, condition.forTombstones()) : records;
  }

  @Override
  public boolean test(Row row) {
    return records.test(row);
  }

  @Override
  public boolean keepsTombstone(Meta tombstone) {
    try {
      return tombstones.newEvaluator(() -> tombstone).test(Row.of());
    } catch (WeirException _) {
      // Keep a tombstone that cannot be tested, as when it lacks a header that the condition reads.
      return true;
    }
  }
}
