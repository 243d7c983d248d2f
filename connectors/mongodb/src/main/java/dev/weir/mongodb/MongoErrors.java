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

/** The MongoDB sink's error codes, and the mapping from the server's codes to Weir's. */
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

  /** Classifies the failure of a whole request, which is never a record error. */
  static WeirException ofRequest(MongoException failure) {
    return requireNonNullElse(descriptorOf(failure), Errors.RESPONSE_UNRECOGNISED)
        .causedBy(failure)
        .with(ErrorField.SERVER_CODE, failure.getCode() > 0 ? failure.getCode() : null);
  }

  /** Returns the record error for one document, or throws if the document is not at fault. */
  static WeirException ofDocument(WriteError error) {
    String reason = rejectionReason(error.getCode());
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
    ErrorDescriptor descriptor = descriptorOf(error.getCode());
    return (descriptor == null ? WRITE_UNCONFIRMED : descriptor)
        .because("the write concern is not met")
        .with(ErrorField.SERVER_CODE, error.getCode());
  }

  private static @Nullable String rejectionReason(int code) {
    return switch (code) {
      case DUPLICATE_KEY -> "a unique index already has this value";
      case VALIDATION_FAILED -> "the collection's validator refuses the document";
      case 171, 16755, 16766, 17261, 17262 -> "an index cannot hold the document";
      case 15, 10334, 17419, 17420 -> "the document is too large or too deep";
      case 2, 52, 53, 54, 55, 56, 57, 66 -> "the document has a name or an _id that is not allowed";
      default -> null;
    };
  }

  private static @Nullable ErrorDescriptor descriptorOf(MongoException failure) {
    return switch (failure) {
      case MongoSecurityException _ ->
          failure.getCause() instanceof MongoException cause && descriptorOf(cause) != null
              ? descriptorOf(cause)
              : Errors.CREDENTIALS_INVALID;
      case MongoSocketReadTimeoutException _ -> Errors.RESPONSE_TIMEOUT;
      // A failed DNS lookup of an SRV address is a configuration exception.
      case MongoSocketException _,
          MongoTimeoutException _,
          MongoConnectionPoolClearedException _,
          MongoServerUnavailableException _,
          MongoConfigurationException _ ->
          Errors.CONNECTION_FAILED;
      case MongoIncompatibleDriverException _ -> Errors.VERSION_UNSUPPORTED;
      default -> descriptorOf(failure.getCode());
    };
  }

  private static @Nullable ErrorDescriptor descriptorOf(int code) {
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
