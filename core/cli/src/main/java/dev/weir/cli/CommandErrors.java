package dev.weir.cli;

import dev.weir.api.error.Cause;
import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Projection;
import dev.weir.api.error.RecoveryHint;

/** The codes that only the command has. */
public final class CommandErrors implements ErrorCatalog {
  @Cause("A command or option is unknown, an argument is missing, or a value has the wrong form.")
  public static final ErrorDescriptor USAGE =
      new ErrorDescriptor(
          "cli.usage.invalid",
          RecoveryHint.NEVER,
          Projection.MALFORMED_REQUEST,
          "The command line is not valid",
          "See weir --help.");

  @Cause("weir init would overwrite a pipeline or its sample input.")
  public static final ErrorDescriptor FILE_EXISTS =
      new ErrorDescriptor(
          "cli.file.exists",
          RecoveryHint.OPERATOR_ACTION,
          Projection.WRONG_STATE,
          "A file of that name already exists",
          "Name another folder, as in weir init demo.");
}
