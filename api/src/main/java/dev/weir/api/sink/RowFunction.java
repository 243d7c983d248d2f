package dev.weir.api.sink;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * A setting that is computed for each row, such as an id or a topic: a lambda in Java, and an
 * expression in a pipeline file.
 */
@FunctionalInterface
public interface RowFunction {
  /**
   * Gives a plain value. Workers call it at the same time, and it never blocks.
   *
   * @throws WeirException a record error, for a row that has no such value. Anything else is a bug.
   */
  @Nullable Object apply(Row row);

  /** The same function for one thread's use, which may be faster. A sink takes one per builder. */
  default RowFunction forOneThread() {
    return this;
  }

  /** Throws if the function can never be applied to rows of this type. Called at start. */
  default void check(Type.Struct rows) {}
}
