package dev.weir.jdbc.client;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Errors;
import dev.weir.toolkit.net.NetworkFailure;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Maps PostgreSQL's SQLSTATEs to Weir's error codes. An unknown state stops the pipeline. */
final class SqlStates {
  /** The server routines that report a row or an index entry as too large. */
  private static final Set<String> SIZE_CHECKS =
      Set.of(
          "_bt_check_third_page",
          "index_form_tuple",
          "index_form_tuple_context",
          "RelationGetBufferForTuple");

  private SqlStates() {}

  static ErrorDescriptor descriptorOf(SQLException failure) {
    if (NetworkFailure.TIMEOUT.isIn(failure)) {
      return Errors.RESPONSE_TIMEOUT;
    }
    ServerErrorMessage origin =
        failure instanceof PSQLException known ? known.getServerErrorMessage() : null;
    if (origin != null && "pg_catalog".equals(origin.getSchema())) {
      // A conflict in the catalog means that another writer is creating the same table.
      return JdbcErrors.DATABASE_LOCKED;
    }
    String state = Objects.requireNonNullElse(failure.getSQLState(), "");
    if (state.equals("54000") && origin != null) {
      // This state is also used when the server runs out of transaction ids.
      boolean tooLarge = SIZE_CHECKS.contains(Objects.requireNonNullElse(origin.getRoutine(), ""));
      return tooLarge ? Errors.SINK_REJECTED : Errors.WRITE_FAILED;
    }

    return switch (state) {
      // Two keys that only the index treats as equal, a view's check option, a trigger's RAISE.
      case "21000", "44000", "P0001" -> Errors.SINK_REJECTED;
      // A full disk, an exhausted sequence.
      case "53100", "2200H" -> Errors.CAPACITY_EXHAUSTED;
      // A serialization failure, a deadlock, a lock timeout, a table or column that was created
      // concurrently.
      case "40001", "40P01", "55P03", "42P07", "42701" -> JdbcErrors.DATABASE_LOCKED;
      case "25006" -> Errors.NOT_LEADER;
      case "57014" -> Errors.RESPONSE_TIMEOUT;
      case "25P03", "25P04" -> Errors.CONNECTION_FAILED;
      // The driver uses this state when the server asks for a password and none is set.
      case "08004" -> Errors.CREDENTIALS_INVALID;
      case "42501" -> Errors.PERMISSION_DENIED;
      case "3D000", "3F000", "42P01" -> Errors.NOT_FOUND;
      case "42703", "42804", "428C9" -> Errors.SCHEMA_MISMATCH;
      default -> descriptorOfClass(state.length() < 2 ? "" : state.substring(0, 2));
    };
  }

  private static ErrorDescriptor descriptorOfClass(String stateClass) {
    return switch (stateClass) {
      case "22", "23" -> Errors.SINK_REJECTED;
      case "08", "57" -> Errors.CONNECTION_FAILED;
      case "53" -> Errors.QUEUE_SATURATED;
      case "28" -> Errors.CREDENTIALS_INVALID;
      // A server limit, an operating system error, corrupt data.
      case "54", "58", "XX" -> Errors.WRITE_FAILED;
      default -> Errors.RESPONSE_UNRECOGNISED;
    };
  }
}
