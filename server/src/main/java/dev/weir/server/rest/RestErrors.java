package dev.weir.server.rest;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Projection;
import dev.weir.api.error.RecoveryHint;

/** The ways in which a request is wrong. */
final class RestErrors {
  static final ErrorDescriptor RESOURCE_NOT_FOUND =
      new ErrorDescriptor(
          "server.resource.not_found",
          RecoveryHint.NEVER,
          Projection.NOT_FOUND,
          "The server has nothing at this address",
          "Check the address against /api/v1/openapi.json.");

  static final ErrorDescriptor PARAMETER_INVALID =
      new ErrorDescriptor(
          "server.parameter.invalid",
          RecoveryHint.NEVER,
          Projection.MALFORMED_REQUEST,
          "A parameter of the request is not valid",
          "Check the request against /api/v1/openapi.json.");

  private RestErrors() {}
}
