package dev.weir.steps;

import dev.weir.api.source.Meta;
import dev.weir.api.type.Type;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The work of one step, such as a filter with its condition. Thread-safe. */
interface Action {
  /** The supplier to pass to an expression that does not read {@code meta}. */
  Supplier<Meta> NO_META =
      () -> {
        throw new IllegalStateException("There is no current record here");
      };

  /**
   * Returns the type of the step's output for this input type. It reports each mismatch to {@code
   * problems}, and gives the field a type that causes no follow-up errors.
   */
  Type.Struct check(Type.Struct input, StageProblems problems);

  /**
   * True if the output holds no reference to the input row, so that the caller may reuse that row.
   */
  default boolean makesNewRows() {
    return false;
  }

  /**
   * Creates one worker's operator. {@code meta} returns the metadata of the worker's current
   * record.
   */
  Operation newOperation(Supplier<Meta> meta);

  /** As {@link #newOperation}, where later steps keep no reference to the rows that it emits. */
  default Operation newOperationReusingRows(Supplier<Meta> meta) {
    return newOperation(meta);
  }

  /**
   * For a fan-out, what it splits, as in {@code Chain.describedAs}. Null if the step's name must
   * do.
   */
  default @Nullable String fanOutDescription() {
    return null;
  }
}
