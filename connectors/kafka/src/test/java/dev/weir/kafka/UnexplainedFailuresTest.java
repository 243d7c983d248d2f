package dev.weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.FailureClass;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class UnexplainedFailuresTest {
  private final UnexplainedFailures failures = new UnexplainedFailures(1);

  @Test
  @Tag("outage-is-not-bad-data")
  void sixthFailureInAShortTimeIsFatal() {
    assertThat(IntStream.range(0, 6).mapToObj(second -> classAt(Duration.ofSeconds(second))))
        .endsWith(FailureClass.RETRYABLE, FailureClass.FATAL)
        .containsOnlyOnce(FailureClass.FATAL);
  }

  @Test
  void rareFailuresDoNotAddUp() {
    assertThat(IntStream.range(0, 20).mapToObj(hour -> classAt(Duration.ofHours(hour))))
        .containsOnly(FailureClass.RETRYABLE);
  }

  private FailureClass classAt(Duration time) {
    return failures
        .escalateIfRepeated(KafkaErrors.CLIENT_FAILED.because("a bad checksum"), time.toNanos())
        .failureClass();
  }
}
