package dev.weir.binding.fused;

import java.lang.invoke.MethodHandles;
import java.util.stream.Stream;

/** One worker's stage of a chain of rows, in a form that can be compiled into a fused method. */
public interface FusedStep {
  /**
   * Emits the step's work on one row, and returns the row that it passes on. The code may throw
   * anything for a record that the stage would fail.
   *
   * @throws NotFusable if the step cannot be compiled for such rows
   */
  FusedRow emit(FusedMethod method, FusedRow input);

  /** Every field name that the step reads or writes, at any depth. */
  Stream<String> fieldNames();

  /** Gives access to the methods that the step's code calls. All steps of a chain share it. */
  MethodHandles.Lookup lookup();
}
