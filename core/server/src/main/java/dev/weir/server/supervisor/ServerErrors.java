package dev.weir.server.supervisor;

import dev.weir.api.error.Cause;
import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Projection;
import dev.weir.api.error.RecoveryHint;

/** The codes for a request that the server refuses. */
public final class ServerErrors implements ErrorCatalog {
  @Cause(
      "The path is not one of the API's or the console's, or names something that is not"
          + " there.")
  public static final ErrorDescriptor RESOURCE_NOT_FOUND =
      new ErrorDescriptor(
          "server.resource.not_found",
          RecoveryHint.NEVER,
          Projection.NOT_FOUND,
          "The server has nothing at this address",
          "Check the address against /api/v1/openapi.json.");

  @Cause("A query parameter is unknown, or its value has the wrong form or range.")
  public static final ErrorDescriptor PARAMETER_INVALID =
      new ErrorDescriptor(
          "server.parameter.invalid",
          RecoveryHint.NEVER,
          Projection.MALFORMED_REQUEST,
          "A parameter of the request is not valid",
          "Check the request against /api/v1/openapi.json.");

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
