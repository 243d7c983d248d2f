package dev.weir.mongodb;

import static java.util.Objects.requireNonNullElse;

import com.mongodb.MongoConfigurationException;
import com.mongodb.MongoConnectionPoolClearedException;
import com.mongodb.MongoException;
import com.mongodb.MongoIncompatibleDriverException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoServerUnavailableException;
import com.mongodb.MongoSocketException;
import com.mongodb.MongoSocketReadTimeoutException;
import com.mongodb.MongoTimeoutException;
import com.mongodb.WriteError;
import com.mongodb.bulk.WriteConcernError;
import dev.weir.api.error.Cause;
import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.Projection;
import dev.weir.api.error.RecoveryHint;
import dev.weir.api.error.WeirException;
import org.jspecify.annotations.Nullable;

/** The codes that the MongoDB sink adds to the catalog, and what the server's own codes mean. */
public final class MongoErrors implements ErrorCatalog {
  @Cause("The primary took the write, but its write concern was not met in time.")
  public static final ErrorDescriptor WRITE_UNCONFIRMED =
      new ErrorDescriptor(
          "mongodb.write.unconfirmed",
          RecoveryHint.BACKOFF,
          Projection.UNAVAILABLE,
          "Too few members of the replica set confirmed the write",
          "Bring the other members back, or let them catch up.");

  @Cause(
      "An earlier write got no answer, and may still be running. It could undo a later one, so none"
          + " starts until it ends.")
  public static final ErrorDescriptor WRITE_STILL_RUNNING =
      new ErrorDescriptor(
          "mongodb.write.still_running",
          RecoveryHint.BACKOFF,
          Projection.SATURATED,
          "The server may still be at work on a write that was given up",
          "Check its load, or raise request_timeout.");

  static final int DUPLICATE_KEY = 11000;
  private static final int VALIDATION_FAILED = 121;

  /** The failure of a whole request, which is never a document's fault. */
  static WeirException ofRequest(MongoException failure) {
    return requireNonNullElse(meaningOf(failure), Errors.RESPONSE_UNRECOGNISED)
        .causedBy(failure)
        .with(ErrorField.SERVER_CODE, failure.getCode() > 0 ? failure.getCode() : null);
  }

  /** The record error of one document. What is not the document's fault is thrown. */
  static WeirException ofDocument(WriteError error) {
    String reason = faultOfDocument(error.getCode());
    if (reason == null) {
      throw new MongoException(error.getCode(), error.getMessage());
    }
    // Only the details say which rule of a validator is broken.
    String message =
        error.getCode() == VALIDATION_FAILED ? error.getDetails().toJson() : error.getMessage();
    return Errors.SINK_REJECTED
        .because(reason)
        .with(ErrorField.SERVER_CODE, error.getCode())
        .with(ErrorField.MESSAGE, message);
  }

  static WeirException ofWriteConcern(WriteConcernError error) {
    ErrorDescriptor meaning = meaningOf(error.getCode());
    return (meaning == null ? WRITE_UNCONFIRMED : meaning)
        .because("the write concern is not met")
        .with(ErrorField.SERVER_CODE, error.getCode());
  }

  private static @Nullable String faultOfDocument(int code) {
    return switch (code) {
      case DUPLICATE_KEY -> "a unique index already has this value";
      case VALIDATION_FAILED -> "the collection's validator refuses the document";
      case 171, 16755, 16766, 17261, 17262 -> "an index cannot hold the document";
      case 15, 10334, 17419, 17420 -> "the document is too large or too deep";
      case 2, 52, 53, 54, 55, 56, 57, 66 -> "the document has a name or an _id that is not allowed";
      default -> null;
    };
  }

  private static @Nullable ErrorDescriptor meaningOf(MongoException failure) {
    return switch (failure) {
      case MongoSecurityException _ ->
          failure.getCause() instanceof MongoException cause && meaningOf(cause) != null
              ? meaningOf(cause)
              : Errors.CREDENTIALS_INVALID;
      case MongoSocketReadTimeoutException _ -> Errors.RESPONSE_TIMEOUT;
      // The driver looks a name up as it reads its configuration.
      case MongoSocketException _,
          MongoTimeoutException _,
          MongoConnectionPoolClearedException _,
          MongoServerUnavailableException _,
          MongoConfigurationException _ ->
          Errors.CONNECTION_FAILED;
      case MongoIncompatibleDriverException _ -> Errors.VERSION_UNSUPPORTED;
      default -> meaningOf(failure.getCode());
    };
  }

  private static @Nullable ErrorDescriptor meaningOf(int code) {
    return switch (code) {
      case 18, 391 -> Errors.CREDENTIALS_INVALID;
      case 13 -> Errors.PERMISSION_DENIED;
      case 189, 10107, 11602, 13435, 13436 -> Errors.NOT_LEADER;
      // Shutdowns, and the network between the members of a cluster.
      case 6, 7, 91, 133, 9001, 11600 -> Errors.CONNECTION_FAILED;
      case 50, 89, 262 -> Errors.RESPONSE_TIMEOUT;
      // Locks, write conflicts and overload.
      case 24, 46, 112, 365, 462 -> Errors.QUEUE_SATURATED;
      case 14031 -> Errors.CAPACITY_EXHAUSTED;
      // A shard key that is not the _id, a bad name, an impossible write concern, a view.
      case 61, 73, 79, 100, 166 -> Errors.CONFIGURATION_INVALID;
      default -> null;
    };
  }
}
