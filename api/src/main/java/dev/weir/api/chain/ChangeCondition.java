package dev.weir.api.chain;

import dev.weir.api.source.Change;
import dev.weir.api.type.Row;
import java.util.function.Predicate;

/**
 * A route's condition for a change stream. Truncates and deletes by key have no record, so they
 * bypass the stages and {@link #test}. This interface decides which of them the route takes, and
 * with what key. Workers call it at the same time, and it never blocks.
 */
public interface ChangeCondition<T> extends Predicate<T> {

  /** Takes the changes of one table. */
  static <T> ChangeCondition<T> table(String name) {
    return (table, _) -> table.equals(name);
  }

  /** Whether the route can take changes of this table and operation. The answer must never vary. */
  boolean mayTake(String table, Change.Operation operation);

  /** Converts the source's key to the route's, if stages rename or convert its fields. */
  default Row keyOf(Row sourceKey) {
    return sourceKey;
  }

  /** Chooses among the records of the changes that the route {@link #mayTake}. */
  @Override
  default boolean test(T record) {
    return true;
  }
}
