package dev.weir.engine.delivery;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.Table;
import dev.weir.engine.retry.Recovery;
import dev.weir.engine.retry.RetriedCall;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Mailbox;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the description of a sink's table. It describes the table again when a worker asks, and
 * also once a minute. Some changes, such as a column's new default, make no write fail. Nor does an
 * outage while there is nothing to write.
 */
final class TableMonitor {
  private static final long INTERVAL_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final long OUTAGE_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final long CHECK_RUNNING = Long.MAX_VALUE;

  private final RunContext run;
  private final Mailbox mailbox;
  private final String sink;
  private final SinkConnection<Block> connection;
  private final Recovery recovery;
  private final ResponseWatchdog watchdog;

  /** The refreshes that workers are waiting for. They run one at a time. */
  private final Deque<RetriedCall<?>> refreshes = new ArrayDeque<>();

  private volatile Table<Block> table;
  private long nextCheckNanos = INTERVAL_NANOS;
  private @Nullable WeirException checkOutage;
  private boolean draining;

  /** Blocks. */
  TableMonitor(RunContext run, Mailbox mailbox, String sink, SinkConnection<Block> connection) {
    this.run = run;
    this.mailbox = mailbox;
    this.sink = sink;
    this.connection = connection;
    this.table = connection.describe();
    this.recovery = new Recovery(run, sink);
    this.watchdog = new ResponseWatchdog(run, sink);
  }

  Table<Block> table() {
    return table;
  }

  /** Describes the table now, on an I/O thread. The instance changes only if the table has. */
  synchronized Table<Block> describe() {
    Table<Block> described = connection.describe();
    if (!described.equals(table)) {
      table = described;
    }
    return table;
  }

  void refresh(Consumer<Boolean> onEnd) {
    refreshes.addLast(
        new RetriedCall<>(
            run,
            mailbox,
            recovery,
            false,
            this::describe,
            result -> onEnd.accept(result.isPresent())));
  }

  void step(long nowNanos) {
    if (nowNanos >= nextCheckNanos) {
      nextCheckNanos = CHECK_RUNNING;
      run.scheduler().execute(this::check);
    }
    if (refreshes.removeIf(RetriedCall::hasEnded)) {
      watchdog.reset();
    }
    RetriedCall<?> refresh = refreshes.peekFirst();
    if (refresh != null) {
      if (draining) {
        refresh.cancelRetries();
      }
      refresh.step(nowNanos);
    }
    boolean isRefreshing = refresh != null && recovery.cause() == null;
    watchdog.step(isRefreshing || nextCheckNanos == CHECK_RUNNING, nowNanos);
  }

  void drain() {
    draining = true;
  }

  /** Why the table cannot be described, or null. */
  @Nullable WeirException outage() {
    if (recovery.cause() != null) {
      return recovery.cause();
    }
    return checkOutage != null ? checkOutage : watchdog.outage();
  }

  /** The periodic check, on an I/O thread. */
  private void check() {
    try {
      describe();
      mailbox.post(() -> checked(null));
    } catch (Throwable e) {
      mailbox.post(() -> checked(Errors.INTERNAL_FAILURE.wrap(e)));
    }
  }

  /** A failed check stops nothing: if the failure matters, the next write fails too. */
  private void checked(@Nullable WeirException failure) {
    checkOutage =
        failure != null && failure.failureClass() == FailureClass.RETRYABLE
            ? failure.with(ErrorField.SINK, sink)
            : null;
    nextCheckNanos =
        run.scheduler().nanoTime() + (checkOutage == null ? INTERVAL_NANOS : OUTAGE_INTERVAL_NANOS);
  }
}
