package dev.weir.steps.expression;

import dev.weir.api.error.Cause;
import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Projection;
import dev.weir.api.error.RecoveryHint;

/** The error codes that only expressions have. */
public final class ExpressionErrors implements ErrorCatalog {
  @Cause("The right side of / or % is zero for this record, and the result is an int or a decimal.")
  public static final ErrorDescriptor DIVISION_BY_ZERO =
      new ErrorDescriptor(
          "record.expression.division_by_zero",
          RecoveryHint.NEVER,
          Projection.BAD_RECORD,
          "An expression divides by zero",
          "Correct the record, or test the divisor first: n == 0 ? null : total / n.");
}
