package dev.weir.server.fleet;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Projection;
import dev.weir.api.error.RecoveryHint;

/** The ways in which an order to a pipeline is refused. */
final class FleetErrors {
  static final ErrorDescriptor PIPELINE_NOT_FOUND =
      new ErrorDescriptor(
          "server.pipeline.not_found",
          RecoveryHint.NEVER,
          Projection.NOT_FOUND,
          "The server has no such pipeline",
          "weir status lists the pipelines, and the files that are not valid.");

  static final ErrorDescriptor ENDING =
      new ErrorDescriptor(
          "server.process.ending",
          RecoveryHint.OPERATOR_ACTION,
          Projection.WRONG_STATE,
          "The process is ending, and starts no more runs",
          "Start weir serve or weir run again.");

  private FleetErrors() {}
}
