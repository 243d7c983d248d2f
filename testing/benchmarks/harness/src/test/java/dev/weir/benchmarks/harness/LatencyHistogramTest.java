package dev.weir.benchmarks.harness;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

final class LatencyHistogramTest {
  @Test
  void percentilesNeverFlatter() {
    LatencyHistogram delays = new LatencyHistogram();
    for (int millis = 150; millis > 0; millis--) {
      delays.add(millis * 1000L - 999);
    }

    assertThat(delays.percentile(50)).isEqualTo(75);
    assertThat(delays.percentile(99)).isEqualTo(149);
    assertThat(delays.percentile(100)).isEqualTo(150);
  }
}
