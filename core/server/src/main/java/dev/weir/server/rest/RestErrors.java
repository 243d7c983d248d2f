package dev.weir.server.rest;

import dev.weir.api.error.Cause;
import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Projection;
import dev.weir.api.error.RecoveryHint;

/** The codes for an invalid request. */
public final class RestErrors implements ErrorCatalog {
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
}
