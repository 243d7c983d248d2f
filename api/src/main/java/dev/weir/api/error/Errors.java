package dev.weir.api.error;

import static dev.weir.api.error.RecoveryHint.BACKOFF;
import static dev.weir.api.error.RecoveryHint.NEVER;
import static dev.weir.api.error.RecoveryHint.OPERATOR_ACTION;
import static dev.weir.api.error.RecoveryHint.REFRESH_CREDENTIALS;
import static dev.weir.api.error.RecoveryHint.REFRESH_LEADER;
import static dev.weir.api.error.RecoveryHint.REFRESH_ROUTE;

/** The codes that the engine and all connectors share. A connector may add its own. */
public final class Errors {
  public static final ErrorDescriptor CONFIGURATION_PARSE_FAILED =
      new ErrorDescriptor(
          "core.configuration.parse_failed",
          NEVER,
          Projection.CONFIGURATION,
          "The configuration cannot be parsed",
          "Correct the syntax at the place shown.");

  public static final ErrorDescriptor CONFIGURATION_MISSING =
      new ErrorDescriptor(
          "core.configuration.missing",
          NEVER,
          Projection.CONFIGURATION,
          "A required setting is missing",
          "Add the setting.");

  public static final ErrorDescriptor CONFIGURATION_INVALID =
      new ErrorDescriptor(
          "core.configuration.invalid",
          NEVER,
          Projection.CONFIGURATION,
          "A setting is not valid",
          "Correct the setting.");

  public static final ErrorDescriptor SCHEMA_MISMATCH =
      new ErrorDescriptor(
          "core.schema.mismatch",
          NEVER,
          Projection.CONFIGURATION,
          "The schemas of input, record and sink do not fit each other",
          "Change the record, the table or the input so that the field fits.");

  public static final ErrorDescriptor INTERNAL_FAILURE =
      new ErrorDescriptor(
          "core.internal.failure",
          OPERATOR_ACTION,
          Projection.INTERNAL,
          "Unexpected failure in an operator, a connector or Weir itself",
          "Read the stack trace, and fix the code or report the fault.");

  public static final ErrorDescriptor ERROR_LIMIT_EXCEEDED =
      new ErrorDescriptor(
          "core.errors.limit_exceeded",
          OPERATOR_ACTION,
          Projection.BAD_RECORD,
          "Too many records failed",
          "Look at the error records and fix their cause, or raise errors.limit.");

  public static final ErrorDescriptor NOTHING_DELIVERED =
      new ErrorDescriptor(
          "core.errors.nothing_delivered",
          OPERATOR_ACTION,
          Projection.BAD_RECORD,
          "Records failed, and none was delivered",
          "Look at the error records and fix their cause.");

  public static final ErrorDescriptor DRAIN_TIMEOUT =
      new ErrorDescriptor(
          "core.drain.timeout",
          OPERATOR_ACTION,
          Projection.TIMEOUT,
          "The pipeline stopped before all that it had read was delivered and committed",
          "Nothing is lost: the next run reads those records again.");

  public static final ErrorDescriptor STATE_LOCKED =
      new ErrorDescriptor(
          "core.state.locked",
          OPERATOR_ACTION,
          Projection.WRONG_STATE,
          "Another run is using this pipeline's state",
          "Stop the other run, or give this one a data directory of its own.");

  public static final ErrorDescriptor HEADER_INVALID =
      new ErrorDescriptor(
          "protocol.header.invalid",
          NEVER,
          Projection.MALFORMED_REQUEST,
          "A header is not valid",
          "Correct the request.");

  public static final ErrorDescriptor BODY_INVALID =
      new ErrorDescriptor(
          "protocol.body.invalid",
          NEVER,
          Projection.MALFORMED_REQUEST,
          "A message body is not valid",
          "Correct the request.");

  public static final ErrorDescriptor REQUEST_UNSUPPORTED =
      new ErrorDescriptor(
          "protocol.request.unsupported",
          NEVER,
          Projection.UNSUPPORTED,
          "The request is not supported",
          "Check the address and the kind of request.");

  public static final ErrorDescriptor REQUEST_TOO_LARGE =
      new ErrorDescriptor(
          "protocol.request.too_large",
          NEVER,
          Projection.TOO_LARGE,
          "The request is too large",
          "Send fewer records at a time, or raise the source's limit.");

  public static final ErrorDescriptor VERSION_UNSUPPORTED =
      new ErrorDescriptor(
          "protocol.version.unsupported",
          NEVER,
          Projection.UNSUPPORTED,
          "The version is not supported",
          "Upgrade the older side.");

  public static final ErrorDescriptor DECODE_FAILED =
      new ErrorDescriptor(
          "record.decode.failed",
          NEVER,
          Projection.BAD_RECORD,
          "The payload cannot be decoded",
          "Check that the producer writes this format.");

  public static final ErrorDescriptor FIELD_MISSING =
      new ErrorDescriptor(
          "record.field.missing",
          NEVER,
          Projection.BAD_RECORD,
          "A required field is absent or null",
          "Supply the field, or make it nullable.");

  public static final ErrorDescriptor FIELD_UNKNOWN =
      new ErrorDescriptor(
          "record.field.unknown",
          NEVER,
          Projection.BAD_RECORD,
          "A field has no column",
          "Add the column to the table or schema, or drop the field. A database sink can also be"
              + " told to ignore_unknown_fields.");

  public static final ErrorDescriptor CHECK_FAILED =
      new ErrorDescriptor(
          "record.check.failed",
          NEVER,
          Projection.BAD_RECORD,
          "The record failed a check",
          "Correct the record or the check.");

  public static final ErrorDescriptor VALUE_INVALID =
      new ErrorDescriptor(
          "record.value.invalid",
          NEVER,
          Projection.BAD_RECORD,
          "A value does not fit its type",
          "Correct the value, widen the type, or round it in a stage.");

  public static final ErrorDescriptor SINK_REJECTED =
      new ErrorDescriptor(
          "record.sink.rejected",
          NEVER,
          Projection.BAD_RECORD,
          "The sink rejected the row",
          "Correct the record, or the table's constraints.");

  public static final ErrorDescriptor CONNECTION_FAILED =
      new ErrorDescriptor(
          "transport.connection.failed",
          BACKOFF,
          Projection.UNAVAILABLE,
          "The server cannot be reached",
          "Check that it is running, and its address.");

  public static final ErrorDescriptor CONNECTION_TIMEOUT =
      new ErrorDescriptor(
          "transport.connection.timeout",
          BACKOFF,
          Projection.TIMEOUT,
          "Connecting to the server timed out",
          "Check its address, and the network.");

  public static final ErrorDescriptor RESPONSE_TIMEOUT =
      new ErrorDescriptor(
          "transport.response.timeout",
          BACKOFF,
          Projection.TIMEOUT,
          "The server did not answer in time",
          "Check its load, or raise the timeout.");

  public static final ErrorDescriptor QUEUE_SATURATED =
      new ErrorDescriptor(
          "transport.admission.queue_saturated",
          BACKOFF,
          Projection.SATURATED,
          "The server is overloaded",
          "Check its load and its limits.");

  public static final ErrorDescriptor NOT_FOUND =
      new ErrorDescriptor(
          "route.topic.not_found",
          REFRESH_ROUTE,
          Projection.NOT_FOUND,
          "The topic, table or file does not exist",
          "Create it, or correct its name.");

  public static final ErrorDescriptor CREDENTIALS_INVALID =
      new ErrorDescriptor(
          "auth.credentials.invalid",
          REFRESH_CREDENTIALS,
          Projection.UNAUTHENTICATED,
          "The credentials were refused",
          "Correct the user and password, token or certificate.");

  public static final ErrorDescriptor PERMISSION_DENIED =
      new ErrorDescriptor(
          "auth.permission.denied",
          NEVER,
          Projection.FORBIDDEN,
          "Permission was denied",
          "Grant the user what it needs.");

  public static final ErrorDescriptor NOT_LEADER =
      new ErrorDescriptor(
          "controller.leadership.not_leader",
          REFRESH_LEADER,
          Projection.WRONG_STATE,
          "The server is not the leader",
          "Wait for the election to end.");

  public static final ErrorDescriptor CAPACITY_EXHAUSTED =
      new ErrorDescriptor(
          "storage.capacity.exhausted",
          OPERATOR_ACTION,
          Projection.STORAGE_FULL,
          "The storage is full",
          "Free some space, or raise the limit.");

  public static final ErrorDescriptor READ_FAILED =
      new ErrorDescriptor(
          "storage.read.failed",
          OPERATOR_ACTION,
          Projection.INTERNAL,
          "Reading from storage failed",
          "Check the file and its permissions.");

  public static final ErrorDescriptor WRITE_FAILED =
      new ErrorDescriptor(
          "storage.write.failed",
          OPERATOR_ACTION,
          Projection.INTERNAL,
          "Writing to storage failed",
          "Check the disk and the permissions.");

  public static final ErrorDescriptor STATE_CORRUPTED =
      new ErrorDescriptor(
          "storage.state.corrupted",
          OPERATOR_ACTION,
          Projection.DATA_LOSS,
          "Stored state is damaged",
          "Restore it, or remove it to start again.");

  private Errors() {}
}
