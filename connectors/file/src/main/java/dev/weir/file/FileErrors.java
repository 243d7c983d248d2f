package dev.weir.file;

import dev.weir.api.error.Cause;
import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Projection;
import dev.weir.api.error.RecoveryHint;

/** The codes that the file connector adds to the catalog. */
public final class FileErrors implements ErrorCatalog {
  /** Fatal, because a closed pipe never opens again. */
  @Cause("A write to standard output failed.")
  public static final ErrorDescriptor STDOUT_CLOSED =
      new ErrorDescriptor(
          "stdout.stream.closed",
          RecoveryHint.OPERATOR_ACTION,
          Projection.UNAVAILABLE,
          "Standard output takes no more",
          "The program that reads it has ended, as head does, or its disk is full. What was not"
              + " written is not committed.");
}
