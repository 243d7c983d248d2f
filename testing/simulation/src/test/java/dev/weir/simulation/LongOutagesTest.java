package dev.weir.simulation;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Errors;
import dev.weir.api.report.Retry;
import dev.weir.api.report.Status;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.engine.plan.Plan;
import dev.weir.json.Json;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.SinkScript;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Recovery with its real default times, on the real engine and a fake clock. */
@Tag("outage-is-not-bad-data")
final class LongOutagesTest extends SteppedRun {
  private static final RecoverySettings THREE_RETRIES = RecoverySettings.DEFAULT.withMaxRetries(3);

  private final MemorySource source = new MemorySource(1);
  private int added;

  enum Side {
    SOURCE,
    SINK
  }

  @AfterEach
  void noOutageHasMadeAnErrorRecord() {
    assertThat(errors.rows()).isEmpty();
  }

  @Test
  @Tag("at-least-once")
  void healthyShardGetsNoDuplicatesWhileTheOtherIsDownForTenMinutes() {
    sink.shards(2, 1, "id")
        .always(
            call -> (call.shard() == 1 ? SinkScript.UNREACHABLE : SinkScript.ACCEPT).answer(call));
    start(RecoverySettings.DEFAULT);

    for (int minute = 0; minute < 10; minute++) {
      add(100);
      runFor(ofMinutes(1));
      assertThat(status()).isEqualTo(Status.RECOVERING);
    }
    assertThat(sink.rows(0)).isNotEmpty();
    assertThat(source.committed(0)).isZero();
    sink.always(SinkScript.ACCEPT);
    skipWait();
    runUntil(() -> source.committed(0) == added);

    // The writes, not the stored rows: a sink without tokens would have no duplicates either.
    assertThat(
            sink.calls().stream().filter(call -> call.shard() == 0).flatMap(c -> c.rows().stream()))
        .containsExactlyElementsOf(sink.rows(0));
    assertThat(sink.rows()).hasSize(1_000).doesNotHaveDuplicates();
    assertThat(status()).isEqualTo(Status.RUNNING);
  }

  @Test
  void waitsDoubleFromASecondToTheCapOfTenMinutes() {
    sink.always(SinkScript.UNREACHABLE);
    start(RecoverySettings.DEFAULT);
    add(1);
    List<Long> waits = new ArrayList<>();

    for (int attempt = 1; attempt <= 13; attempt++) {
      Retry retry = awaitRetry(attempt);
      waits.add(retry.delay().toSeconds());
      int calls = sink.calls().size();
      clock.skip(retry.delay().multipliedBy(9).dividedBy(10).minusMillis(100));
      runUntil(() -> sink.calls().size() > calls);
      assertThat(clock.now()).isBetween(retry.at(), retry.at().plusSeconds(2));
    }

    assertThat(waits)
        .containsExactly(1L, 2L, 4L, 8L, 16L, 32L, 64L, 128L, 256L, 512L, 600L, 600L, 600L);
  }

  @ParameterizedTest
  @EnumSource
  void failuresMonthsApartNeverAddUp(Side side) {
    start(THREE_RETRIES);

    for (int outage = 0; outage < 6; outage++) {
      assertThat(failOnce(side).attempt()).isOne();
      clock.skip(ofDays(60));
      runFor(ofSeconds(1));
    }

    assertThat(status()).isEqualTo(Status.RUNNING);
  }

  @ParameterizedTest
  @EnumSource
  void pipelineThatStartsAndFailsOverAndOverIsDegraded(Side side) {
    start(THREE_RETRIES);

    for (int outage = 1; outage <= 3; outage++) {
      assertThat(failOnce(side).attempt()).isEqualTo(outage);
      // Healthy, but for less than the window.
      clock.skip(ofMinutes(4));
    }
    breakDown(side, Errors.CONNECTION_FAILED);
    runUntil(() -> engine.report().isDone());

    assertThat(engine.report().join().status()).isEqualTo(Status.DEGRADED);
    assertThat(engine.report().join().exitCode()).isEqualTo(69);
  }

  @ParameterizedTest
  @EnumSource
  void everyRefreshHintIsRetriedAndNeverIsNot(Side side) {
    start(RecoverySettings.DEFAULT);

    for (ErrorDescriptor code :
        List.of(Errors.NOT_FOUND, Errors.NOT_LEADER, Errors.CREDENTIALS_INVALID)) {
      assertThat(failOnce(side, code).cause().descriptor()).isEqualTo(code);
    }
    int calls = sink.calls().size();
    breakDown(side, Errors.PERMISSION_DENIED);
    runUntil(() -> engine.report().isDone());

    assertThat(engine.report().join().status()).isEqualTo(Status.FAILED);
    assertThat(sink.calls()).hasSize(side == Side.SINK ? calls + 1 : calls);
  }

  @Test
  void stopDuringASourcesWaitCancelsTheRestart() {
    start(RecoverySettings.DEFAULT.withDelays(ofMinutes(10), ofMinutes(10)));
    breakDown(Side.SOURCE, Errors.CONNECTION_FAILED);
    Retry retry = awaitRetry(1);
    add(1);

    engine.stop();
    runUntil(() -> engine.report().isDone());

    assertThat(clock.now()).isBefore(retry.at().minus(ofMinutes(9)));
    assertThat(engine.report().join().status()).isEqualTo(Status.STOPPED);
    assertThat(sink.calls()).isEmpty();
  }

  @Test
  void sinkThatGoesDownWhileThereIsNothingToWriteIsNotShownAsHealthy() {
    start(RecoverySettings.DEFAULT);

    sink.failToDescribe(Errors.CONNECTION_FAILED.because("down"));
    runFor(ofSeconds(65));
    assertThat(status()).isEqualTo(Status.RECOVERING);

    sink.failToDescribe(null);
    runFor(ofSeconds(10));
    assertThat(status()).isEqualTo(Status.RUNNING);
  }

  private Retry failOnce(Side side) {
    return failOnce(side, Errors.CONNECTION_FAILED);
  }

  /** An outage that ends with its first wait, after which a record gets through. */
  private Retry failOnce(Side side, ErrorDescriptor code) {
    breakDown(side, code);
    runUntil(() -> engine.health().retry() != null);
    Retry retry = engine.health().retry();
    sink.always(SinkScript.ACCEPT);
    add(1);
    runUntil(() -> source.committed(0) == added && status() == Status.RUNNING);
    return retry;
  }

  private void breakDown(Side side, ErrorDescriptor code) {
    switch (side) {
      case SOURCE -> source.failNextPoll(code.because("down"));
      case SINK -> {
        sink.always(
            _ -> {
              throw code.because("down");
            });
        add(1);
      }
    }
  }

  private Retry awaitRetry(int attempt) {
    runUntil(() -> engine.health().retry() != null && engine.health().retry().attempt() == attempt);
    return engine.health().retry();
  }

  private void skipWait() {
    clock.skip(Duration.between(clock.now(), engine.health().retry().at()));
  }

  private void start(RecoverySettings recovery) {
    Plan.Input<Item> input = new Plan.Input<>(Json.lines(Item.class), null);
    start(source, input, (items, _) -> items, null, recovery);
  }

  private void add(int count) {
    source.add(
        0, IntStream.range(added, added + count).mapToObj(id -> "{\"id\": " + id + "}").toList());
    added += count;
  }
}
