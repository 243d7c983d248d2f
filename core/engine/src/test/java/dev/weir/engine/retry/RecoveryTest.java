package dev.weir.engine.retry;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.Status;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.engine.FakeRun;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** With the default settings: from 1 s to 10 minutes, and a window of 5 minutes. */
final class RecoveryTest {
  private final FakeRun run = new FakeRun();
  private final WeirException outage = Errors.CONNECTION_FAILED.because("a test");

  @Test
  void waitDoublesUpToItsMaximum() {
    Recovery recovery = recovery();

    assertThat(LongStream.generate(() -> secondsOfNextWait(recovery, 0)).limit(12))
        .containsExactly(1L, 2L, 4L, 8L, 16L, 32L, 64L, 128L, 256L, 512L, 600L, 600L);
    assertThat(recovery.isDue(nanos(599))).isFalse();
    assertThat(recovery.isDue(nanos(600))).isTrue();
    assertThat(run.ended).isNull();
  }

  @Test
  void successEndsTheOutage() {
    Recovery recovery = recovery();
    recovery.schedule(outage, false, 0);
    assertThat(recovery.cause()).isSameAs(outage);

    recovery.succeeded(0);

    assertThat(recovery.cause()).isNull();
    assertThat(recovery.isDue(0)).isTrue();
    assertThat(run.retry).isNull();
  }

  @Test
  void waitStartsAfreshOnlyAfterAWindowOfHealthyRunning() {
    Recovery recovery = recovery();
    recovery.schedule(outage, false, 0);

    recovery.succeeded(0);
    assertThat(secondsOfNextWait(recovery, nanos(299))).isEqualTo(2);

    recovery.succeeded(nanos(300));
    assertThat(secondsOfNextWait(recovery, nanos(600))).isEqualTo(1);
  }

  @Test
  void runIsDegradedOnceTheRetriesAreUsedUp() {
    run.recovery = RecoverySettings.DEFAULT.withMaxRetries(1);
    Recovery recovery = recovery();

    assertThat(recovery.schedule(outage, false, 0)).isTrue();
    assertThat(recovery.schedule(outage, false, 0)).isFalse();
    assertThat(run.ended).isEqualTo(Status.DEGRADED);
  }

  @Test
  void refusedCredentialsAreFatalOnlyAtFirstStart() {
    WeirException refused = Errors.CREDENTIALS_INVALID.because("a test");

    assertThat(recovery().schedule(refused, false, 0)).isTrue();
    assertThat(recovery().schedule(refused, true, 0)).isFalse();
    assertThat(run.ended).isEqualTo(Status.FAILED);
  }

  @Test
  void outageFailsTheRunIfRecoveryIsOff() {
    run.recovery = RecoverySettings.DISABLED;

    assertThat(recovery().schedule(outage, false, 0)).isFalse();
    assertThat(run.ended).isEqualTo(Status.FAILED);
  }

  private Recovery recovery() {
    return new Recovery(run.context(), "sink");
  }

  private long secondsOfNextWait(Recovery recovery, long nowNanos) {
    recovery.schedule(outage, false, nowNanos);
    return requireNonNull(run.retry).delay().toSeconds();
  }

  private static long nanos(long seconds) {
    return TimeUnit.SECONDS.toNanos(seconds);
  }
}
