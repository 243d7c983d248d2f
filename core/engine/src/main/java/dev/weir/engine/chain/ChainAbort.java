package dev.weir.engine.chain;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Meta;
import dev.weir.api.source.Payload;

/**
 * Unwinds the chain when a record can neither go on nor go to error handling. The worker catches
 * it, and fails the record's ticket.
 */
public final class ChainAbort extends RuntimeException {
  private final WeirException failure;
  private boolean hidesPosition;
  private boolean failsFanOut;

  ChainAbort(WeirException failure) {
    super(failure.getMessage(), null, false, false);
    this.failure = failure;
  }

  /** Unwinds only as far as the chain's first fan-out, which makes an error record of its input. */
  ChainAbort failingFanOut() {
    failsFanOut = true;
    return this;
  }

  boolean failsFanOut() {
    return failsFanOut;
  }

  /** A stage has held the failed record back, so the current payload's position may not be its. */
  ChainAbort withoutPosition() {
    hidesPosition = true;
    return this;
  }

  /** Returns the failure with the payload's position, unless it may be another payload's. */
  public static WeirException locate(Throwable thrown, Meta payload) {
    if (thrown instanceof ChainAbort abort && abort.hidesPosition) {
      return abort.failure;
    }
    String file = payload instanceof Payload whole ? whole.file() : null;
    WeirException failure = failureOf(thrown);
    // A step's failure already has a file: the pipeline file. The input file is then the resource.
    String named = failure.field(ErrorField.FILE);
    return failure
        .with(named == null || named.equals(file) ? ErrorField.FILE : ErrorField.RESOURCE, file)
        .with(ErrorField.LANE, file == null ? payload.lane() : null)
        .with(ErrorField.OFFSET, payload.offset())
        .with(ErrorField.LINE, payload.line() == 0 ? null : payload.line());
  }

  /** The coded failure behind anything that has been thrown. */
  public static WeirException failureOf(Throwable thrown) {
    return thrown instanceof ChainAbort abort
        ? abort.failure
        : Errors.INTERNAL_FAILURE.wrap(thrown);
  }
}
