package dev.weir.engine.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.metrics.MetricRegistry;
import dev.weir.engine.metrics.PipelineMetrics;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

final class CircuitBreakerTest {
  private final MetricRegistry registry = new MetricRegistry();
  private final CircuitBreaker breaker =
      new CircuitBreaker(
          new PipelineMetrics(registry, "test").gauge("healthy", "1 if it is", Map.of()));

  @Test
  void opensAfterTwoFailuresInARow() {
    breaker.failed(0);
    breaker.succeeded();
    breaker.failed(0);
    assertThat(breaker.admit(0)).isTrue();

    breaker.failed(0);

    assertThat(breaker.admit(0)).isFalse();
    assertThat(healthy()).isZero();
  }

  @Test
  void admitsOneTrialAfterEachCoolDownWhichDoublesUpTo64Seconds() {
    long nowNanos = 0;
    breaker.failed(nowNanos);

    for (long seconds : new long[] {2, 4, 8, 16, 32, 64, 64}) {
      breaker.failed(nowNanos);
      nowNanos += TimeUnit.SECONDS.toNanos(seconds);
      assertThat(breaker.admit(nowNanos - 1)).isFalse();
      assertThat(breaker.admit(nowNanos)).isTrue();
      assertThat(breaker.admit(nowNanos)).isFalse();
    }
  }

  @Test
  void closesAfterOneSuccess() {
    breaker.failed(0);
    breaker.failed(0);

    breaker.succeeded();

    assertThat(breaker.admit(0)).isTrue();
    assertThat(healthy()).isOne();
  }

  private double healthy() {
    return registry.series("healthy").getFirst().getValue();
  }
}
