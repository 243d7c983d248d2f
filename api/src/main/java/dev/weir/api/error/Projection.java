package dev.weir.api.error;

/** How a failure is reported outside the process: as an exit code, and in each protocol. */
public record Projection(
    int exitCode, int httpStatus, String grpcPayload, String grpcTransport, int rocketMqCode) {

  public static final Projection CONFIGURATION = badRequest(78, 400);
  public static final Projection MALFORMED_REQUEST = badRequest(64, 400);
  public static final Projection BAD_RECORD = badRequest(65, 422);
  public static final Projection TOO_LARGE = badRequest(64, 413);
  public static final Projection UNSUPPORTED =
      new Projection(64, 400, "Unsupported", "UNIMPLEMENTED", 3);
  public static final Projection INTERNAL = new Projection(70, 500, "InternalError", "INTERNAL", 1);
  public static final Projection OUT_OF_MEMORY =
      new Projection(70, 500, "InternalError", "RESOURCE_EXHAUSTED", 1);
  public static final Projection UNAVAILABLE =
      new Projection(69, 503, "InternalError", "UNAVAILABLE", 2);
  public static final Projection NOT_FOUND =
      new Projection(66, 404, "TopicNotFound", "NOT_FOUND", 17);
  public static final Projection UNAUTHENTICATED =
      new Projection(77, 401, "Unauthorized", "UNAUTHENTICATED", 16);
  public static final Projection FORBIDDEN =
      new Projection(77, 403, "Forbidden", "PERMISSION_DENIED", 16);
  public static final Projection SATURATED =
      new Projection(75, 429, "TooManyRequests", "RESOURCE_EXHAUSTED", 2);
  public static final Projection TIMEOUT =
      new Projection(75, 504, "RequestTimeout", "DEADLINE_EXCEEDED", 2);
  public static final Projection WRONG_STATE =
      new Projection(65, 409, "InternalError", "FAILED_PRECONDITION", 2007);
  public static final Projection STORAGE_FULL =
      new Projection(65, 507, "InternalError", "RESOURCE_EXHAUSTED", 1);
  public static final Projection DATA_LOSS =
      new Projection(65, 500, "InternalError", "DATA_LOSS", 1);

  private static Projection badRequest(int exitCode, int httpStatus) {
    return new Projection(exitCode, httpStatus, "BadRequest", "INVALID_ARGUMENT", 29);
  }
}
