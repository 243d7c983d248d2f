package dev.weir.grpc;

import dev.weir.api.error.Cause;
import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.Projection;
import dev.weir.api.error.RecoveryHint;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.net.NetworkFailure;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The connector's own code, and the sender's code for each status in a reply. */
public final class GrpcErrors implements ErrorCatalog {
  @Cause("A record failed in a stage of the receiving pipeline whose policy is fail.")
  public static final ErrorDescriptor BATCH_FAILED =
      new ErrorDescriptor(
          "weir.batch.failed",
          RecoveryHint.OPERATOR_ACTION,
          Projection.BAD_RECORD,
          "The receiving pipeline failed a batch, and may hold part of it",
          "Correct the record, or give the receiver's stage another on_error than fail.");

  /** The receiver's codes that the sender reports unchanged. */
  private static final List<ErrorDescriptor> SHARED =
      List.of(
          Errors.CONNECTION_FAILED,
          Errors.QUEUE_SATURATED,
          Errors.CREDENTIALS_INVALID,
          Errors.HEADER_INVALID,
          Errors.BODY_INVALID,
          Errors.REQUEST_TOO_LARGE,
          Errors.VERSION_UNSUPPORTED);

  /** Without a code in its trailers, the status is from gRPC itself or from a proxy. */
  static WeirException ofTransport(StatusRuntimeException thrown) {
    Status status = thrown.getStatus();
    Metadata trailers = thrown.getTrailers();
    Optional<ErrorDescriptor> coded =
        shared(trailers == null ? null : trailers.get(PipelineService.CODE));
    WeirException failure;
    if (coded.isPresent()) {
      failure = coded.get().because("the receiver answered: " + status.getDescription());
    } else if (status.getCode() == Status.Code.UNAVAILABLE) {
      failure =
          NetworkFailure.translate(thrown)
              .with(
                  ErrorField.REMEDY,
                  "Check that the receiver is running, its address, and the tls of both sides.");
    } else {
      failure = meaningOf(status.getCode()).causedBy(thrown);
    }
    return failure.with(ErrorField.SERVER_CODE, status.getCode());
  }

  /** The failure that a receipt reports for its whole batch. */
  static WeirException ofBatch(ReceiptMessage.Failure failure) {
    ErrorDescriptor otherwise =
        failure.code().startsWith("record.") ? BATCH_FAILED : Errors.RESPONSE_UNRECOGNISED;
    return shared(failure.code())
        .orElse(otherwise)
        .because("the receiver answered: " + failure.explanation())
        .with(ErrorField.SERVER_CODE, failure.code());
  }

  static WeirException ofItem(ReceiptMessage.Failure failure) {
    return Errors.SINK_REJECTED
        .because("it failed in the receiving pipeline")
        .with(ErrorField.SERVER_CODE, failure.code())
        .with(ErrorField.MESSAGE, failure.explanation().isEmpty() ? null : failure.explanation());
  }

  private static Optional<ErrorDescriptor> shared(@Nullable String code) {
    return SHARED.stream().filter(kind -> kind.code().equals(code)).findFirst();
  }

  /** A connection that breaks shows as any of several statuses. */
  private static ErrorDescriptor meaningOf(Status.Code status) {
    return switch (status) {
      case DEADLINE_EXCEEDED -> Errors.RESPONSE_TIMEOUT;
      case RESOURCE_EXHAUSTED -> Errors.QUEUE_SATURATED;
      case UNAUTHENTICATED -> Errors.CREDENTIALS_INVALID;
      case PERMISSION_DENIED -> Errors.PERMISSION_DENIED;
      case NOT_FOUND -> Errors.NOT_FOUND;
      case UNIMPLEMENTED -> Errors.REQUEST_UNSUPPORTED;
      case INVALID_ARGUMENT -> Errors.BODY_INVALID;
      default -> Errors.CONNECTION_FAILED;
    };
  }
}
