package dev.weir.api.chain;

import dev.weir.api.source.Change;
import dev.weir.api.type.Row;
import java.util.function.Predicate;

/**
 * A route's condition for a change stream. Truncates and deletes by key have no record, so they
 * pass no stage and no {@link #test}: this says which of them the route takes, and under what key.
 * Workers share it.
 */
public interface ChangeCondition<T> extends Predicate<T> {

  /** Takes the changes of one table. */
  static <T> ChangeCondition<T> table(String name) {
    return (table, _) -> table.equals(name);
  }

  /** Whether the route takes any such change. The answer never varies. */
  boolean mayTake(String table, Change.Operation operation);

  /** The source's key as the route's records have it, where stages rename or convert its fields. */
  default Row keyOf(Row sourceKey) {
    return sourceKey;
  }

  /** Chooses among the records of the changes that the route {@link #mayTake}. */
  @Override
  default boolean test(T record) {
    return true;
  }
}
