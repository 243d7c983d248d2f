package dev.weir.engine.chain;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Meta;
import dev.weir.api.source.Payload;

/** Unwinds the chain when a record can go neither on nor to error handling. */
public final class Halt extends RuntimeException {
  private final WeirException failure;
  private boolean isUntraced;
  private boolean isOfFanOut;

  Halt(WeirException failure) {
    super(failure.getMessage(), null, false, false);
    this.failure = failure;
  }

  /** The failure is that of the record which the chain's first fan-out is taking apart. */
  Halt ofFanOut() {
    isOfFanOut = true;
    return this;
  }

  boolean isOfFanOut() {
    return isOfFanOut;
  }

  /** The record at fault has been held back, so it may not be of the payload in hand. */
  Halt untraced() {
    isUntraced = true;
    return this;
  }

  /** Adds the payload's position to a failure that stops its lane, if it is that payload's. */
  public static WeirException locate(Throwable thrown, Meta payload) {
    if (thrown instanceof Halt halt && halt.isUntraced) {
      return halt.failure;
    }
    String file = payload instanceof Payload whole ? whole.file() : null;
    WeirException failure = failureOf(thrown);
    // A step's failure names the pipeline file.
    String named = failure.field(ErrorField.FILE);
    return failure
        .with(named == null || named.equals(file) ? ErrorField.FILE : ErrorField.RESOURCE, file)
        .with(ErrorField.LANE, file == null ? payload.lane() : null)
        .with(ErrorField.OFFSET, payload.offset())
        .with(ErrorField.LINE, payload.line() == 0 ? null : payload.line());
  }

  /** The coded failure behind anything that has been thrown. */
  public static WeirException failureOf(Throwable thrown) {
    return thrown instanceof Halt halt ? halt.failure : Errors.INTERNAL_FAILURE.wrap(thrown);
  }
}
