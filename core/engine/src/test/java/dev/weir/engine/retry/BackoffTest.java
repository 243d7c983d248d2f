package dev.weir.engine.retry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.engine.FakeRun;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** With the default settings: from 100 ms to 5 s, for 10 attempts or 30 s. */
final class BackoffTest {
  private final Backoff backoff = new Backoff(new FakeRun().context());

  @Test
  void waitDoublesUpToItsMaximumAndJitterTakesAtMostHalf() {
    for (long millis : new long[] {100, 200, 400, 800, 1_600, 3_200, 5_000, 5_000}) {
      assertThat(backoff.schedule(0)).isTrue();
      assertThat(backoff.isDue(nanos(millis / 2) - 1)).isFalse();
      assertThat(backoff.isDue(nanos(millis))).isTrue();
    }
  }

  @Test
  void tenthFailureIsTheLastUntilAReset() {
    assertThat(IntStream.range(0, 20).filter(_ -> backoff.schedule(0)).count()).isEqualTo(9);

    backoff.reset();
    assertThat(backoff.schedule(0)).isTrue();
  }

  @Test
  void noAttemptIsScheduledPastTheTimeLimit() {
    assertThat(backoff.schedule(0)).isTrue();
    assertThat(backoff.schedule(nanos(29_950))).isFalse();
  }

  @Test
  void waitIsAtLeastWhatTheServerHasAskedFor() {
    backoff.schedule(0, nanos(3_000));

    assertThat(backoff.isDue(nanos(2_999))).isFalse();
    assertThat(backoff.isDue(nanos(3_000))).isTrue();
  }

  @Test
  void serverMayAskForAtMostAnHour() {
    WeirException busy = Errors.QUEUE_SATURATED.because("a test").retryAfter(Duration.ofDays(9));

    assertThat(Backoff.retryAfterNanos(busy)).isEqualTo(Duration.ofHours(1).toNanos());
  }

  private static long nanos(long millis) {
    return TimeUnit.MILLISECONDS.toNanos(millis);
  }
}
