package dev.weir.api.error;

import static dev.weir.api.error.RecoveryHint.BACKOFF;
import static dev.weir.api.error.RecoveryHint.NEVER;
import static dev.weir.api.error.RecoveryHint.OPERATOR_ACTION;
import static dev.weir.api.error.RecoveryHint.REFRESH_CREDENTIALS;
import static dev.weir.api.error.RecoveryHint.REFRESH_LEADER;
import static dev.weir.api.error.RecoveryHint.REFRESH_ROUTE;

/** The codes that the engine and all connectors share. A connector may add its own. */
public final class Errors implements ErrorCatalog {
  // core: the configuration, and the run as a whole

  @Cause("A pipeline file or the global file is not well-formed YAML.")
  public static final ErrorDescriptor CONFIGURATION_PARSE_FAILED =
      new ErrorDescriptor(
          "core.configuration.parse_failed",
          NEVER,
          Projection.CONFIGURATION,
          "The configuration cannot be parsed",
          "Correct the syntax at the place shown.");

  @Cause(
      "A key without a default is left out, or a variable or file that the settings name is"
          + " not there.")
  public static final ErrorDescriptor CONFIGURATION_MISSING =
      new ErrorDescriptor(
          "core.configuration.missing",
          NEVER,
          Projection.CONFIGURATION,
          "A required setting is missing",
          "Add the setting.");

  @Cause(
      "A key is unknown, a value has the wrong type or range, an expression does not"
          + " compile, or a server or this machine refuses what a setting asks for.")
  public static final ErrorDescriptor CONFIGURATION_INVALID =
      new ErrorDescriptor(
          "core.configuration.invalid",
          NEVER,
          Projection.CONFIGURATION,
          "A setting is not valid",
          "Correct the setting.");

  @Cause(
      "No record of this shape could be delivered, as when a required column has no field"
          + " or two types never convert. It shows at start, or when a schema or table changes.")
  public static final ErrorDescriptor SCHEMA_MISMATCH =
      new ErrorDescriptor(
          "core.schema.mismatch",
          NEVER,
          Projection.CONFIGURATION,
          "The schemas of input, record and sink do not fit each other",
          "Change the record, the table or the input so that the field fits.");

  @Cause(
      "Code threw an exception that it should not have: a Java operator, a connector or"
          + " Weir. The field trace names a private file with the stack trace.")
  public static final ErrorDescriptor INTERNAL_FAILURE =
      new ErrorDescriptor(
          "core.internal.failure",
          OPERATOR_ACTION,
          Projection.INTERNAL,
          "Unexpected failure in an operator, a connector or Weir itself",
          "Read the stack trace, and fix the code or report the fault.");

  @Cause(
      "The JVM's heap, direct memory or threads do not suffice for the pipelines' budgets,"
          + " their steps' state and their largest records.")
  public static final ErrorDescriptor MEMORY_EXHAUSTED =
      new ErrorDescriptor(
          "core.memory.exhausted",
          OPERATOR_ACTION,
          Projection.OUT_OF_MEMORY,
          "The process has run out of memory",
          "Give it more, as with JAVA_OPTS=-Xmx2g, or lower pipeline.memory, pipeline.threads or a"
              + " step's max_keys.");

  @Cause(
      "More records failed than errors.limit allows, which by default is 1,000 payloads in"
          + " a row. Usually the format or a step is wrong for all of the input.")
  public static final ErrorDescriptor ERROR_LIMIT_EXCEEDED =
      new ErrorDescriptor(
          "core.errors.limit_exceeded",
          OPERATOR_ACTION,
          Projection.BAD_RECORD,
          "Too many records failed",
          "Look at the error records and fix their cause, or raise errors.limit.");

  @Cause(
      "A finite run kept error records and wrote no row. It has committed, so the next run"
          + " does not read those records again.")
  public static final ErrorDescriptor NOTHING_DELIVERED =
      new ErrorDescriptor(
          "core.errors.nothing_delivered",
          OPERATOR_ACTION,
          Projection.BAD_RECORD,
          "Records failed, and none was delivered",
          "Look at the error records and fix their cause.");

  @Cause(
      "After a stop, a sink or the source's commit did not finish within"
          + " checkpoint.drain_timeout, as during an outage.")
  public static final ErrorDescriptor DRAIN_TIMEOUT =
      new ErrorDescriptor(
          "core.drain.timeout",
          OPERATOR_ACTION,
          Projection.TIMEOUT,
          "The pipeline stopped before all that it had read was delivered and committed",
          "Nothing is lost: the next run reads those records again.");

  @Cause("A pipeline of the same name is running with the same data directory.")
  public static final ErrorDescriptor STATE_LOCKED =
      new ErrorDescriptor(
          "core.state.locked",
          OPERATOR_ACTION,
          Projection.WRONG_STATE,
          "Another run is using this pipeline's state",
          "Stop the other run, or give this one a data directory of its own.");

  @Cause(
      "WEIR_EPHEMERAL_DISK is true, as in the container image, no data directory is set, and the"
          + " pipeline would keep error records or its progress there.")
  public static final ErrorDescriptor STATE_EPHEMERAL =
      new ErrorDescriptor(
          "core.state.ephemeral",
          NEVER,
          Projection.CONFIGURATION,
          "The pipeline needs a disk that lasts",
          "Mount a volume, and name it with WEIR_DATA_DIR or --data-dir.");

  // protocol: a request or reply that its receiver does not take

  @Cause("A caller's request line or headers are malformed, or too long.")
  public static final ErrorDescriptor HEADER_INVALID =
      new ErrorDescriptor(
          "protocol.header.invalid",
          NEVER,
          Projection.MALFORMED_REQUEST,
          "A header is not valid",
          "Correct the request.");

  @Cause(
      "The body of a request or reply is cut short, cannot be decompressed or parsed, or is"
          + " not what its receiver takes.")
  public static final ErrorDescriptor BODY_INVALID =
      new ErrorDescriptor(
          "protocol.body.invalid",
          NEVER,
          Projection.MALFORMED_REQUEST,
          "A message body is not valid",
          "Correct the request.");

  @Cause(
      "The receiver has no such method, media type or operation, or the address redirects."
          + " Often the address is that of another kind of server.")
  public static final ErrorDescriptor REQUEST_UNSUPPORTED =
      new ErrorDescriptor(
          "protocol.request.unsupported",
          NEVER,
          Projection.UNSUPPORTED,
          "The request is not supported",
          "Check the address and the kind of request.");

  @Cause("A caller sent more bytes or records in one request than the source takes.")
  public static final ErrorDescriptor REQUEST_TOO_LARGE =
      new ErrorDescriptor(
          "protocol.request.too_large",
          NEVER,
          Projection.TOO_LARGE,
          "The request is too large",
          "Send fewer records at a time, or raise the source's limit.");

  @Cause(
      "A server is too old or too new for the connector, or stored data was written by a"
          + " later Weir.")
  public static final ErrorDescriptor VERSION_UNSUPPORTED =
      new ErrorDescriptor(
          "protocol.version.unsupported",
          NEVER,
          Projection.UNSUPPORTED,
          "The version is not supported",
          "Upgrade the older side.");

  // record: a fault of one record, to which an error policy applies

  @Cause(
      "The bytes are not in the pipeline's format, are cut short, or pass one of its limits"
          + " of size and depth.")
  public static final ErrorDescriptor DECODE_FAILED =
      new ErrorDescriptor(
          "record.decode.failed",
          NEVER,
          Projection.BAD_RECORD,
          "The payload cannot be decoded",
          "Check that the producer writes this format.");

  @Cause(
      "The record has no value for a field that its type, a step's required list, a key or"
          + " a column needs.")
  public static final ErrorDescriptor FIELD_MISSING =
      new ErrorDescriptor(
          "record.field.missing",
          NEVER,
          Projection.BAD_RECORD,
          "A required field is absent or null",
          "Supply the field, or make it nullable.");

  @Cause(
      "The record has a field for which the sink has no place, so that writing it would"
          + " lose the value.")
  public static final ErrorDescriptor FIELD_UNKNOWN =
      new ErrorDescriptor(
          "record.field.unknown",
          NEVER,
          Projection.BAD_RECORD,
          "A field has no column",
          "Add the column to the table or schema, or drop the field. A database sink can also be"
              + " told to ignore_unknown_fields.");

  @Cause("A check step was false for the record, or a tryMap refused it.")
  public static final ErrorDescriptor CHECK_FAILED =
      new ErrorDescriptor(
          "record.check.failed",
          NEVER,
          Projection.BAD_RECORD,
          "The record failed a check",
          "Correct the record or the check.");

  @Cause(
      "A value cannot be converted exactly: it is out of range, has too many digits, or is"
          + " text that does not parse. An expression that fails on a value has this code too.")
  public static final ErrorDescriptor VALUE_INVALID =
      new ErrorDescriptor(
          "record.value.invalid",
          NEVER,
          Projection.BAD_RECORD,
          "A value is not valid",
          "Correct the value, widen the type, or round it in a stage.");

  @Cause(
      "The server refused this row for its contents: a constraint, a unique key, a"
          + " validator or its size. The error record has the server's words.")
  public static final ErrorDescriptor SINK_REJECTED =
      new ErrorDescriptor(
          "record.sink.rejected",
          NEVER,
          Projection.BAD_RECORD,
          "The sink rejected the row",
          "Correct the record, or the table's constraints.");

  // transport, route, auth and controller: reaching a server

  @Cause(
      "The name does not resolve, the connection was refused or broke, or the server is"
          + " starting, stopping, failing or not of the expected kind.")
  public static final ErrorDescriptor CONNECTION_FAILED =
      new ErrorDescriptor(
          "transport.connection.failed",
          BACKOFF,
          Projection.UNAVAILABLE,
          "The server is not available",
          "Check that it is running and healthy, and its address.");

  @Cause("Nothing answered the attempt to connect, as when a firewall drops it.")
  public static final ErrorDescriptor CONNECTION_TIMEOUT =
      new ErrorDescriptor(
          "transport.connection.timeout",
          BACKOFF,
          Projection.TIMEOUT,
          "Connecting to the server timed out",
          "Check its address, and the network.");

  @Cause(
      "A request was sent, and no whole answer came. A write may have taken effect all the"
          + " same.")
  public static final ErrorDescriptor RESPONSE_TIMEOUT =
      new ErrorDescriptor(
          "transport.response.timeout",
          BACKOFF,
          Projection.TIMEOUT,
          "The server did not answer in time",
          "Check its load, or raise the timeout.");

  @Cause(
      "The server's error says neither that a record is bad nor that it will pass. No"
          + " record is blamed. A write gets the quick retries first.")
  public static final ErrorDescriptor RESPONSE_UNRECOGNISED =
      new ErrorDescriptor(
          "transport.response.unrecognised",
          OPERATOR_ACTION,
          Projection.INTERNAL,
          "The server answered with an error that Weir does not know",
          "Look up the server's code in its manual, and read its log.");

  @Cause("The receiver turned the request away for now: a queue, a quota or its memory is full.")
  public static final ErrorDescriptor QUEUE_SATURATED =
      new ErrorDescriptor(
          "transport.admission.queue_saturated",
          BACKOFF,
          Projection.SATURATED,
          "The server is overloaded",
          "Check its load and its limits.");

  @Cause(
      "What the settings name is not there: a topic, group, database, table, subject,"
          + " address or file.")
  public static final ErrorDescriptor NOT_FOUND =
      new ErrorDescriptor(
          "route.topic.not_found",
          REFRESH_ROUTE,
          Projection.NOT_FOUND,
          "The topic, table or file does not exist",
          "Create it, or correct its name.");

  @Cause(
      "A password, token or certificate is wrong, missing or expired, or the server's own"
          + " certificate is not trusted.")
  public static final ErrorDescriptor CREDENTIALS_INVALID =
      new ErrorDescriptor(
          "auth.credentials.invalid",
          REFRESH_CREDENTIALS,
          Projection.UNAUTHENTICATED,
          "The credentials were refused",
          "Correct the user and password, token or certificate.");

  @Cause("The user is known, but may not read or write this topic, table or file.")
  public static final ErrorDescriptor PERMISSION_DENIED =
      new ErrorDescriptor(
          "auth.permission.denied",
          NEVER,
          Projection.FORBIDDEN,
          "Permission was denied",
          "Grant the user what it needs.");

  @Cause("The request reached a standby or a former leader, as during a failover.")
  public static final ErrorDescriptor NOT_LEADER =
      new ErrorDescriptor(
          "controller.leadership.not_leader",
          REFRESH_LEADER,
          Projection.WRONG_STATE,
          "The server is not the leader",
          "Wait for the election to end.");

  // storage: disks, and what is kept on them

  @Cause("A disk or a quota is full, or a folder of files has reached its max_total_size.")
  public static final ErrorDescriptor CAPACITY_EXHAUSTED =
      new ErrorDescriptor(
          "storage.capacity.exhausted",
          OPERATOR_ACTION,
          Projection.STORAGE_FULL,
          "The storage is full",
          "Free some space, or raise the limit.");

  @Cause("The operating system or the database reported an error while input or state was read.")
  public static final ErrorDescriptor READ_FAILED =
      new ErrorDescriptor(
          "storage.read.failed",
          OPERATOR_ACTION,
          Projection.INTERNAL,
          "Reading from storage failed",
          "Check the file and its permissions.");

  @Cause(
      "The operating system or the database reported an error, for which no record is to"
          + " blame, while output or state was written.")
  public static final ErrorDescriptor WRITE_FAILED =
      new ErrorDescriptor(
          "storage.write.failed",
          OPERATOR_ACTION,
          Projection.INTERNAL,
          "Writing to storage failed",
          "Check the disk and the permissions.");

  @Cause(
      "A checkpoint, an error file or a database file fails its checks, or was changed by"
          + " something else.")
  public static final ErrorDescriptor STATE_CORRUPTED =
      new ErrorDescriptor(
          "storage.state.corrupted",
          OPERATOR_ACTION,
          Projection.DATA_LOSS,
          "Stored state is damaged",
          "Restore it, or remove it to start again.");
}
