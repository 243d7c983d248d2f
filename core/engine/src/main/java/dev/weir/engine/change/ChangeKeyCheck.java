package dev.weir.engine.change;

import static dev.weir.api.source.Change.Operation.UPDATE;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.sink.Table;
import dev.weir.api.source.Change;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.binding.conversion.Names;
import dev.weir.binding.conversion.NamesCache;
import dev.weir.toolkit.text.ValueText;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Stops a pipeline whose deletes would miss their rows. A delete goes through no stage, so each row
 * must reach the sink with the same key that its delete will have.
 */
final class ChangeKeyCheck {
  private final @Nullable ChangeLayout layout;
  private final NamesCache<KeyPlan> plans = new NamesCache<>(1, this::plan);

  /** {@code indexes} gives the index of each field of the key, for each set of field names. */
  record KeyPlan(boolean fitsSink, NamesCache<int[]> indexes) {}

  ChangeKeyCheck(@Nullable ChangeLayout layout) {
    this.layout = layout;
  }

  boolean determinesShard(Table.@Nullable ShardKey shardKey) {
    return shardKey != null
        && layout instanceof ChangeLayout.ByColumns columns
        && allAmong(shardKey.columns(), columns.key());
  }

  /** Checks a change and, unless it is a removal, the row that the stages have made of it. */
  void check(Change change, Row key, @Nullable Row row) {
    if (key.isEmpty()) {
      if (layout != null && (change.operation() == UPDATE || !change.operation().hasRow())) {
        throw mismatch(
            change.table(), "the table has no key to find a changed row by", "Give it one.");
      }
      return;
    }
    KeyPlan plan = checkColumns(change.table(), key);
    if (row != null) {
      requireUnchanged(change, key, row, plan.indexes.get(row.names()));
    }
  }

  /** Checks only that the sink's key has the same columns as the source table's. */
  KeyPlan checkColumns(String table, Row key) {
    KeyPlan plan = plans.get(key.names());
    if (!plan.fitsSink) {
      throw mismatch(
          table,
          "the sink's key is not the source's, which is " + key.names(),
          "Key the sink by those columns. A step may rename them.");
    }
    return plan;
  }

  private static void requireUnchanged(Change change, Row key, Row row, int[] indexes) {
    for (int i = 0; i < indexes.length; i++) {
      if (indexes[i] < 0 || !isSame(key.valueAt(i), row.valueAt(indexes[i]))) {
        throw mismatch(
                change.table(),
                "a step has dropped or changed a field of the key, so deletes would miss the row",
                "Only rename or cast the key's fields.")
            .within(key.names().asList().get(i));
      }
    }
  }

  private KeyPlan plan(FieldNames key) {
    List<String> names = key.asList();
    boolean fitsSink =
        !(layout instanceof ChangeLayout.ByColumns columns)
            || (columns.key().size() == names.size() && allAmong(names, columns.key()));
    return new KeyPlan(
        fitsSink, new NamesCache<>(names.size(), fields -> Names.match(names, fields.asList())));
  }

  private static boolean allAmong(List<String> wanted, List<String> offered) {
    return Arrays.stream(Names.match(wanted, offered)).allMatch(index -> index >= 0);
  }

  /** A Java record may hold the value in another class, such as an int or an enum. */
  private static boolean isSame(@Nullable Object source, @Nullable Object kept) {
    return Objects.deepEquals(source, kept)
        || (source != null && kept != null && ValueText.of(source).equals(ValueText.of(kept)));
  }

  private static WeirException mismatch(String table, String reason, String remedy) {
    return Errors.SCHEMA_MISMATCH
        .because(reason)
        .with(ErrorField.RESOURCE, table)
        .with(ErrorField.REMEDY, remedy);
  }
}
