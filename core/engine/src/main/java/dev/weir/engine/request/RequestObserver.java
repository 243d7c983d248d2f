package dev.weir.engine.request;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.source.Caller;
import dev.weir.engine.checkpoint.BatchObserver;
import dev.weir.engine.checkpoint.RecordRef;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.delivery.BatchOutcome;
import dev.weir.engine.delivery.SealedBatch;
import dev.weir.engine.output.Provenance;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells the {@link Caller} of one request what has become of it. */
final class RequestObserver implements BatchObserver {
  private final boolean returnsErrors;

  /** Null once it is answered, so that a ticket which is still in the ledger does not keep it. */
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

  private Caller caller() {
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

  /**
   * Gives the rows of {@code respond} to their callers, on the worker's own thread. The rows of
   * {@code origin} need nothing more, since {@link #recordFailed} has reported each of them.
   */
  static void reply(SealedBatch batch, Provenance provenance) {
    Block block = batch.block();
    List<BatchOutcome.Rejection> rejections = new ArrayList<>();
    provenance.forEachRow(
        (ticket, row) -> {
          if (!(ticket.observer instanceof RequestObserver request)) {
            rejections.add(
                new BatchOutcome.Rejection(
                    row,
                    block.row(row),
                    Errors.SINK_REJECTED.because("a stage has kept the record past its request")));
          } else if (block instanceof EncodedBlock encoded) {
            request.caller().returned(encoded.bytesOf(row));
          }
        });
    batch
        .sender()
        .acknowledge(new BatchOutcome.Delivered(block.rowCount() - rejections.size(), rejections));
  }
}
