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

/** Publishes a run's status, for other threads to read and as gauges. The coordinator calls it. */
final class StatusPublisher {
  private final RunContext run;
  private final Consumer<Health> onChange;
  private final StatusGauge statusGauge;
  private final Metrics.Gauge delayGauge;

  /** Weak, since a part that is closed in the middle of an outage never reports its end. */
  private final Map<Object, Retry> retries = new WeakHashMap<>();

  private volatile Health health;

  /** {@code onChange} is called for each new status, and for each cause with a new code. */
  StatusPublisher(RunContext run, Consumer<Health> onChange) {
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

  void reportRetry(Object part, @Nullable Retry retry) {
    retries.compute(part, (_, _) -> retry);
  }

  void publish(Status status, @Nullable WeirException cause) {
    Health before = health;
    boolean isNew = status != before.status();
    Retry retry = status == Status.RECOVERING ? retryToShow(cause) : null;
    if (isNew) {
      statusGauge.set(status);
    }
    delayGauge.set(retry == null ? 0 : retry.delay().toMillis() / 1e3);
    health = new Health(status, isNew ? run.scheduler().now() : before.since(), cause, retry);
    if (isNew || !Objects.equals(code(cause), code(before.cause()))) {
      onChange.accept(health);
    }
  }

  /** Of the pending retries, the one with this cause, or else the one that is due last. */
  private @Nullable Retry retryToShow(@Nullable WeirException cause) {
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
