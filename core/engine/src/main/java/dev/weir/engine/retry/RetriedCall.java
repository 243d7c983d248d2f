package dev.weir.engine.retry;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Mailbox;
import dev.weir.engine.schedule.Scheduler;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Repeats a blocking call on an I/O thread until it succeeds, or recovery gives up. */
public final class RetriedCall<T> {
  private final Scheduler scheduler;
  private final Mailbox mailbox;
  private final Recovery recovery;
  private final boolean firstStart;
  private final Supplier<T> call;
  private final Consumer<Optional<T>> onEnd;
  private boolean isRunning;
  private boolean cancelled;
  private boolean ended;

  /**
   * @param mailbox that of the agent on whose thread the methods and {@code onEnd} are called
   * @param onEnd is given the result, or nothing if the run is ending without one
   */
  public RetriedCall(
      RunContext run,
      Mailbox mailbox,
      Recovery recovery,
      boolean firstStart,
      Supplier<T> call,
      Consumer<Optional<T>> onEnd) {
    this.scheduler = run.scheduler();
    this.mailbox = mailbox;
    this.recovery = recovery;
    this.firstStart = firstStart;
    this.call = call;
    this.onEnd = onEnd;
  }

  public void step(long nowNanos) {
    if (isRunning || ended) {
      return;
    }
    if (cancelled && recovery.cause() != null) {
      end(Optional.empty());
    } else if (recovery.isDue(nowNanos)) {
      isRunning = true;
      scheduler.execute(this::attempt);
    }
  }

  /** From now on, a failed attempt is the last. */
  public void cancelRetries() {
    cancelled = true;
  }

  public boolean hasEnded() {
    return ended;
  }

  private void attempt() {
    try {
      T result = call.get();
      mailbox.post(() -> succeeded(result));
    } catch (Throwable e) {
      mailbox.post(() -> failed(Errors.INTERNAL_FAILURE.wrap(e)));
    }
  }

  private void succeeded(T result) {
    recovery.succeeded(scheduler.nanoTime());
    end(Optional.of(result));
  }

  private void failed(WeirException failure) {
    isRunning = false;
    if (cancelled || !recovery.schedule(failure, firstStart, scheduler.nanoTime())) {
      end(Optional.empty());
    }
  }

  private void end(Optional<T> result) {
    ended = true;
    onEnd.accept(result);
  }
}
