package dev.weir.engine.request;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Caller;
import dev.weir.engine.checkpoint.BatchObserver;
import dev.weir.engine.checkpoint.RecordRef;
import dev.weir.engine.checkpoint.Ticket;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells the {@link Caller} of one request what has become of it. */
final class RequestObserver implements BatchObserver {
  private final boolean returnsErrors;

  /**
   * Null once it has its answer, so that a ticket which is still in the ledger does not keep it.
   */
  private @Nullable Caller caller;

  /** {@code returnsErrors} is true if the error destination is {@code origin}. */
  RequestObserver(Caller caller, boolean returnsErrors) {
    this.caller = caller;
    this.returnsErrors = returnsErrors;
  }

  /**
   * True if what a caller sent may have caused a failure that would stop any other pipeline: the
   * policy {@code fail}, a bug that a payload has triggered, or an endless fan-out.
   */
  static boolean isCallersFault(WeirException failure) {
    return failure.field(ErrorField.OFFSET) != null
        && (failure.failureClass() == FailureClass.RECORD
            || failure.descriptor().equals(Errors.SCHEMA_MISMATCH)
            || failure.descriptor().equals(Errors.REQUEST_TOO_LARGE)
            || failure.descriptor().equals(Errors.INTERNAL_FAILURE));
  }

  Caller caller() {
    return requireNonNull(caller);
  }

  @Override
  public boolean recordFailed(RecordRef record, WeirException cause, ErrorRecord error) {
    caller().failed(record.payloadIndex(), error.stage(), cause, returnsErrors);
    return false;
  }

  @Override
  public void released(Ticket ticket) {
    WeirException failure = ticket.failure();
    if (failure != null && isCallersFault(failure)) {
      caller().abandoned(failure);
    } else if (failure != null || ticket.end() < ticket.size()) {
      // A sink's refused password or missing table must not look like the caller's.
      caller()
          .abandoned(
              Errors.CONNECTION_FAILED.because("not all records could be delivered; some may be"));
    } else {
      caller().delivered(IntStream.range(0, ticket.size()).mapToLong(ticket::rowsOf).sum());
    }
    caller = null;
  }

  @Override
  public @Nullable WeirException cancellation() {
    return caller().isWaiting()
        ? null
        : Errors.REQUEST_TOO_LARGE.because(
            "its fan-out has outlasted its timeout, or outgrown its reply");
  }

  @Override
  public boolean absorbs(WeirException failure) {
    return isCallersFault(failure);
  }

  @Override
  public boolean senderRetries() {
    return true;
  }
}
