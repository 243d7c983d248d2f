package dev.weir.replay;

import dev.weir.api.error.Cause;
import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Projection;
import dev.weir.api.error.RecoveryHint;

/** The codes of stored errors and replay. */
public final class ReplayErrors implements ErrorCatalog {
  @Cause("The pipeline discards its errors, or sends them to a sink that Weir can only write to.")
  public static final ErrorDescriptor NOT_READABLE =
      new ErrorDescriptor(
          "core.errors.not_readable",
          RecoveryHint.NEVER,
          Projection.CONFIGURATION,
          "The error destination cannot give its records back",
          "Send errors to file or kafka to list and replay them.");

  @Cause("No open error record has that id.")
  public static final ErrorDescriptor NOT_FOUND =
      new ErrorDescriptor(
          "core.errors.not_found",
          RecoveryHint.NEVER,
          Projection.NOT_FOUND,
          "There is no such error record",
          "Take an id from weir errors list. A record that is delivered or purged has left it.");

  @Cause(
      "A failed record cannot be told apart from its delivered siblings, as when the"
          + " fan-outs or sinks have changed since.")
  public static final ErrorDescriptor UNSAFE =
      new ErrorDescriptor(
          "core.replay.unsafe",
          RecoveryHint.OPERATOR_ACTION,
          Projection.WRONG_STATE,
          "The replay would send records again that are already delivered",
          "Edit only what has failed, restore the pipeline's fan-outs and sinks, or accept"
              + " the duplicates with --force.");

  @Cause("A sink writes by key, and a stored record may be older than the row that it now has.")
  public static final ErrorDescriptor MAY_OVERWRITE =
      new ErrorDescriptor(
          "core.replay.may_overwrite",
          RecoveryHint.OPERATOR_ACTION,
          Projection.WRONG_STATE,
          "The replay could replace newer rows with older ones",
          "Add --skip-existing to leave those records out, or --overwrite to replace the rows.");

  @Cause(
      "The records come from a program that adds stages or a record type in Java, and the"
          + " pipeline file alone would write them without those.")
  public static final ErrorDescriptor JAVA_CHAIN =
      new ErrorDescriptor(
          "core.replay.java_chain",
          RecoveryHint.OPERATOR_ACTION,
          Projection.WRONG_STATE,
          "The replay would skip a part of the pipeline that is in Java",
          "Replay them from that program, with pipeline().storedErrors().");

  @Cause("Each record of a replay failed again, or could not be replayed. They stay on the list.")
  public static final ErrorDescriptor NOTHING_RESOLVED =
      new ErrorDescriptor(
          "core.replay.nothing_resolved",
          RecoveryHint.OPERATOR_ACTION,
          Projection.WRONG_STATE,
          "None of the chosen records could be delivered",
          "See their causes in weir errors summary.");
}
