package dev.weir.steps;

import dev.weir.api.source.Meta;
import dev.weir.api.type.Type;
import dev.weir.binding.fused.FusedRow;
import dev.weir.steps.expression.FusedExpressions;
import java.util.function.Supplier;
import java.util.stream.Stream;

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

  /** Creates one worker's operator. {@code meta} gives the metadata of its current record. */
  Operation newOperation(Supplier<Meta> meta);

  /** An action whose work can also be compiled into a fused method. */
  interface Fusible extends Action {
    /** Emits the work, and returns the row that comes out. */
    FusedRow fuse(FusedExpressions code, FusedRow input);

    /** The fields that the step may add. */
    default Stream<FieldReference> targets() {
      return Stream.empty();
    }
  }
}
