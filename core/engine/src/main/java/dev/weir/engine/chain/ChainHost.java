package dev.weir.engine.chain;

import dev.weir.api.chain.WorkerContext;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import org.jspecify.annotations.Nullable;

/** What the stages of one worker share: the record in hand, and the way to error handling. */
public abstract class ChainHost implements WorkerContext {
  /** A fan-out checks whether to pause at every 16th child, and after {@link #askForPause}. */
  private static final int PAUSE_MASK = 15;

  private long payloads;
  private long deliveries;
  private boolean isPauseDue;
  private int child;
  private boolean resumed;
  private boolean failed;
  private @Nullable Outline outline;
  private @Nullable Halt halt;

  /** Makes this worker's side of an operator's stage. */
  protected abstract Stage newOperatorStage(String name, @Nullable ErrorPolicy policy);

  /** Whether the run has given up on this worker, and may have interrupted its operators. */
  protected boolean isAbandoned() {
    return false;
  }

  /** Whether the records come from callers, none of whom may stop the pipeline. */
  protected boolean takesRequests() {
    return false;
  }

  /** Whether the payloads are those of stored error records. */
  protected boolean isReplay() {
    return false;
  }

  /** The receipt of the polled batch in hand. */
  protected abstract Receipt receipt();

  /** The place of the payload in hand in its batch. */
  protected abstract int payloadIndex();

  /**
   * Keeps the payload in hand uncommitted, and retries the record once what it awaits is settled.
   * Returns false if there is no room for it.
   */
  protected abstract boolean postpone(Duplicate duplicate);

  /** Whether the payload in hand has given as many error records as one may. */
  protected boolean hasTooManyErrors() {
    return false;
  }

  /** The stage at this position has filtered, skipped or failed the record in hand. */
  protected void noteDropped(int position) {}

  /** The most that each of the chain's own buffers may take, beside the worker's budget. */
  protected long spareBytes() {
    return Long.MAX_VALUE;
  }

  /**
   * Called between two children of a payload. Lets the worker do its other work if that is overdue,
   * and waits while the sinks are full.
   *
   * @throws Halt if the rest of the payload is given up
   */
  protected void pause() {}

  /**
   * Each sink encodes its own copy of a record. If those have overdrawn the budget, this does a
   * {@link #pause} before the next.
   */
  public void betweenSinks() {}

  /** As {@link #pause}, but waits until the sinks have answered for every row so far. */
  protected void awaitDelivery() {
    deliveries++;
  }

  /** Makes an error record of the record in hand. */
  protected abstract void sendToError(Stage stage, Object current, WeirException failure);

  /**
   * Which of the payload's records is in hand: 0 is the decoded one, and each fan-out numbers what
   * it emits from 1.
   */
  public final int child() {
    return child;
  }

  public final void beginPayload() {
    payloads++;
    child = 0;
    resumed = false;
    failed = false;
    halt = null;
  }

  /** Whether a record of the payload in hand has failed on its way to the sinks. */
  public final boolean hasFailedBeforeSinks() {
    return failed;
  }

  final void noteFailure() {
    failed = true;
  }

  /** A sink may halt while no payload is in hand, and must not be given the last one's cause. */
  public final void forgetHalt() {
    halt = null;
  }

  /** Throws a halt again, in case an operator has caught it around its {@code emit}. */
  public final void rethrowHalt() {
    if (halt != null) {
      throw halt;
    }
  }

  /** Of the chain, once it is built. */
  public final @Nullable Outline outline() {
    return outline;
  }

  final void built(Outline chain) {
    outline = chain;
  }

  /** Changes with each payload. */
  final long payloadNumber() {
    return payloads;
  }

  public final void takeChild(int number) {
    child = number;
  }

  /**
   * Turns to the next child of the payload in hand. Returns true for the occasional child before
   * which it has checked whether to pause; callers do their own slow checks then.
   */
  public final boolean nextChild(int number) {
    boolean offers = isPauseDue || (number & PAUSE_MASK) == 0;
    if (offers) {
      beforeChild(number);
    }
    child = number;
    return offers;
  }

  private void beforeChild(int number) {
    isPauseDue = false;
    if (number < 0) {
      throw halt(
          Errors.VALUE_INVALID.because("a payload has fanned out to over 2,147,483,647 records"));
    }
    Receipt receipt = receipt();
    if (receipt.parentBytes() > spareBytes()) {
      awaitDelivery();
      receipt.parents().trim(payloadIndex(), receipt.waitsAfter(-1));
    } else {
      pause();
    }
  }

  /** Has a fan-out that is under way {@link #pause} before its next child. */
  public final void askForPause() {
    isPauseDue = true;
  }

  /** How often {@link #awaitDelivery} has returned. */
  final long deliveries() {
    return deliveries;
  }

  /** Takes up a postponed record, whose siblings have gone ahead. */
  protected final void resumeChild(int number) {
    child = number;
    resumed = true;
  }

  final boolean isResumed() {
    return resumed;
  }

  /** What unwinds the chain. The first failure of a payload stays its cause. */
  public final Halt halt(WeirException failure) {
    if (halt == null) {
      halt = new Halt(failure);
    }
    return halt;
  }
}
