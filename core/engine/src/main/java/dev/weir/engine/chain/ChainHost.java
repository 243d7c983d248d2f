package dev.weir.engine.chain;

import dev.weir.api.chain.WorkerContext;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the stages of one chain need from whoever runs them: which record is being processed, error
 * handling, and a way to wait for the sinks. A worker is one host, and the test kit has another.
 */
public abstract class ChainHost implements WorkerContext {
  /** A fan-out checks whether to pause at every 16th child, and after {@link #askForPause}. */
  private static final int PAUSE_MASK = 15;

  final ChainRules rules;
  @Nullable ChainOutline outline;

  /** How often {@link #awaitDelivery} has returned. */
  long deliveryWaits;

  // The current record. The payload's number only tells one payload from the next.
  long payloadNumber;
  int child;
  boolean isResumed;
  boolean hasFailed;

  private boolean isPauseDue;
  private @Nullable ChainAbort abort;

  protected ChainHost(ChainRules rules) {
    this.rules = rules;
  }

  // What a host provides

  protected abstract Stage newOperatorStage(String name, @Nullable ErrorPolicy policy);

  protected abstract DeliveryState delivery();

  /** The index of the current payload in its batch. */
  protected abstract int payloadIndex();

  /** Makes an error record of the current record. */
  protected abstract void sendToError(Stage stage, Object current, WeirException failure);

  /**
   * Keeps the current payload uncommitted, and retries the record when its wait is over. Returns
   * false if there is no memory left for deferred records.
   */
  protected abstract boolean defer(DeferredRecord record);

  /** True if the run no longer waits for this worker, and may have interrupted it. */
  protected boolean isAbandoned() {
    return false;
  }

  /** True if the current payload has given as many error records as one payload may. */
  protected boolean hasTooManyErrors() {
    return false;
  }

  /** The stage at this position has filtered, skipped or failed the current record. */
  protected void noteDropped(int position) {}

  /** The limit of each of the chain's own buffers, which the worker's budget does not count. */
  protected long bufferLimitBytes() {
    return Long.MAX_VALUE;
  }

  /**
   * Called between two children of a payload. Lets the worker do its other work if that is overdue,
   * and waits while the sinks are full.
   *
   * @throws ChainAbort if the rest of the payload is given up
   */
  protected void pause() {}

  /** Like {@link #pause}, but waits until the sinks have answered for every row so far. */
  protected void awaitDelivery() {
    deliveryWaits++;
  }

  // The current record

  /**
   * The number of the current record within its payload. The records that the format decodes count
   * from 0, and each fan-out numbers what it emits from 1.
   */
  public final int child() {
    return child;
  }

  /** The current record's {@linkplain FanOutPaths path}, if it has passed this many fan-outs. */
  public final List<Integer> path(int fanOuts) {
    return delivery().paths().pathOf(payloadIndex(), fanOuts, child);
  }

  public final void beginPayload() {
    payloadNumber++;
    child = 0;
    isResumed = false;
    hasFailed = false;
    abort = null;
  }

  /**
   * Moves to the next child of the current payload. Returns true for the occasional child before
   * which it has checked whether to pause; callers do their own slow checks then.
   */
  public final boolean nextChild(int number) {
    boolean checks = isPauseDue || (number & PAUSE_MASK) == 0;
    if (checks) {
      beforeChild(number);
    }
    child = number;
    return checks;
  }

  private void beforeChild(int number) {
    isPauseDue = false;
    if (number < 0) {
      throw abort(
          Errors.VALUE_INVALID.because("a payload has fanned out to over 2,147,483,647 records"));
    }
    DeliveryState delivery = delivery();
    if (delivery.pathBytes() > bufferLimitBytes()) {
      awaitDelivery();
      delivery.paths().trim(payloadIndex(), delivery.hasDeferredAfter(-1));
    } else {
      pause();
    }
  }

  /** Makes a running fan-out call {@link #pause} before its next child. */
  public final void askForPause() {
    isPauseDue = true;
  }

  /** Makes a deferred record the current one. Its siblings have already gone through the chain. */
  protected final void resumeChild(int number) {
    child = number;
    isResumed = true;
  }

  // Failures

  /** True if a record of the current payload has failed before it reached a sink. */
  public final boolean hasFailedBeforeSinks() {
    return hasFailed;
  }

  /** Returns the exception that unwinds the chain. A payload's first failure stays its cause. */
  public final ChainAbort abort(WeirException failure) {
    if (abort == null) {
      abort = new ChainAbort(failure);
    }
    return abort;
  }

  /** Throws the abort again, in case an operator has caught it around its {@code emit}. */
  public final void rethrowAbort() {
    if (abort != null) {
      throw abort;
    }
  }

  /** Clears an abort that has been handled, so that the next failure gets a cause of its own. */
  public final void clearAbort() {
    abort = null;
  }

  /** Null until the chain is built. */
  public final @Nullable ChainOutline outline() {
    return outline;
  }
}
