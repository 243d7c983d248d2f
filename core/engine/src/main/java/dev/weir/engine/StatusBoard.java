package dev.weir.engine;

import dev.weir.api.Metrics;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.Health;
import dev.weir.api.report.Retry;
import dev.weir.api.report.Status;
import dev.weir.engine.metrics.StatusGauge;
import dev.weir.engine.run.RunContext;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A run's status, for other threads to read and as gauges. The coordinator sets it. */
final class StatusBoard {
  private final RunContext run;
  private final Consumer<Health> onChange;
  private final StatusGauge statusGauge;
  private final Metrics.Gauge delayGauge;

  /** Weak, since a part that is closed in the middle of an outage never reports its end. */
  private final Map<Object, Retry> retries = new WeakHashMap<>();

  private volatile Health health;

  /** {@code onChange} is told of each new status, and of each cause with a new code. */
  StatusBoard(RunContext run, Consumer<Health> onChange) {
    this.run = run;
    this.onChange = onChange;
    health = new Health(Status.STARTING, run.scheduler().now(), null, null);
    statusGauge = new StatusGauge(run.metrics());
    statusGauge.set(Status.STARTING);
    delayGauge =
        run.metrics()
            .gauge("etl_recovery_delay_seconds", "The length of recovery's current wait", Map.of());
  }

  Health health() {
    return health;
  }

  void noteRetry(Object part, @Nullable Retry retry) {
    retries.compute(part, (_, _) -> retry);
  }

  void show(Status status, @Nullable WeirException cause) {
    Health before = health;
    boolean isNew = status != before.status();
    Retry retry = status == Status.RECOVERING ? retryAfter(cause) : null;
    if (isNew) {
      statusGauge.set(status);
    }
    delayGauge.set(retry == null ? 0 : retry.delay().toMillis() / 1e3);
    health = new Health(status, isNew ? run.scheduler().now() : before.since(), cause, retry);
    if (isNew || !Objects.equals(code(cause), code(before.cause()))) {
      onChange.accept(health);
    }
  }

  /** Of several parts that wait, the one whose failure is shown, or else the last to try again. */
  private @Nullable Retry retryAfter(@Nullable WeirException cause) {
    return retries.values().stream()
        .max(
            Comparator.comparing((Retry retry) -> retry.cause().equals(cause))
                .thenComparing(Retry::at))
        .orElse(null);
  }

  private static @Nullable String code(@Nullable WeirException cause) {
    return cause == null ? null : cause.code();
  }
}
