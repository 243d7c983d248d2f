package dev.weir.server.supervisor;

import dev.weir.api.error.Cause;
import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Projection;
import dev.weir.api.error.RecoveryHint;

/** The codes for a command to a pipeline that is refused. */
public final class SupervisorErrors implements ErrorCatalog {
  @Cause("No valid file in the served folder describes a pipeline of that name.")
  public static final ErrorDescriptor PIPELINE_NOT_FOUND =
      new ErrorDescriptor(
          "server.pipeline.not_found",
          RecoveryHint.NEVER,
          Projection.NOT_FOUND,
          "The server has no such pipeline",
          "weir status lists the pipelines, and the files that are not valid.");

  @Cause("A start was asked for while the process was draining to exit.")
  public static final ErrorDescriptor ENDING =
      new ErrorDescriptor(
          "server.process.ending",
          RecoveryHint.OPERATOR_ACTION,
          Projection.WRONG_STATE,
          "The process is ending, and starts no more runs",
          "Start weir serve or weir run again.");
}
