package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.ChainFactory;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Status;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.SinkScript;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("outage-is-not-bad-data")
final class RecoveryTest extends PipelineFixture {
  private static final Duration HOUR = Duration.ofHours(1);

  @Test
  void sinkOutageKeepsItsBatchAndTokenAndHealsByItself() {
    sink.always(SinkScript.UNREACHABLE);

    try (RunningPipeline running = itemsToSink(itemSource(5)).start()) {
      eventually(() -> sink.calls().size() > 6);
      assertThat(running.status()).isEqualTo(Status.RECOVERING);
      assertThat(running.health().cause().code()).isEqualTo("transport.connection.failed");
      sink.always(SinkScript.ACCEPT);

      assertThat(running.await().counts())
          .hasToString("read 5, written 5, filtered 0, skipped 0, errors 0");
    }
    assertThat(sink.calls().stream().map(SinkScript.Call::token).distinct()).hasSize(1);
  }

  @Test
  void waitsGrowToTheirCapUntilRetriesAreUsedUp() {
    MemorySource source = itemSource(5);
    sink.always(SinkScript.UNREACHABLE);

    ExitReport report =
        finish(
            itemsToSink(source)
                .recovery(
                    RecoverySettings.DEFAULT
                        .withDelays(millis(100), millis(400))
                        .withMaxRetries(4)));

    assertThat(log.removeLast()).startsWith("test degraded: transport.connection.failed");
    assertThat(log)
        .map(line -> line.replaceAll(".* in (\\S+) s.*", "$1"))
        .containsExactly("0.1", "0.2", "0.4", "0.4");
    assertThat(sink.calls()).hasSize(3 + 4);
    assertThat(report.status()).isEqualTo(Status.DEGRADED);
    assertThat(report.exitCode()).isEqualTo(69);
    assertThat(source.committed(0)).isZero();
  }

  @ParameterizedTest
  @CsvSource({"1,STOPPED", "3600000,DEGRADED"})
  void countStartsAfreshOnlyAfterTheHealthyWindow(long windowMillis, Status expected) {
    MemorySource source = new MemorySource(1);
    RecoverySettings once =
        new RecoverySettings(true, millis(1), millis(1), 2, 1, millis(windowMillis));
    RunningPipeline running = itemsToSink(source).recovery(once).start();

    for (int outage = 1; outage <= 2; outage++) {
      int delivered = outage;
      source.failNextPoll(Errors.CONNECTION_FAILED.because("gone"));
      source.add(0, items(outage, outage + 1));
      eventually(() -> source.committed(0) == delivered || running.report().isDone());
    }
    running.stop();

    assertThat(running.await().status()).isEqualTo(expected);
  }

  @Test
  void lookupThatIsDownRestartsFromTheRecordWithANewChain() {
    AtomicInteger builds = new AtomicInteger();
    ChainFactory<Item, Item> lookup =
        (items, _) -> {
          boolean down = builds.incrementAndGet() < 3;
          return items.tryMap(
              item -> {
                if (down && item.id() == 5) {
                  throw new CompletionException(
                      Errors.CONNECTION_FAILED.because("the lookup service is down"));
                }
                return item;
              },
              ErrorPolicy.TO_ERROR);
        };

    ExitReport report =
        finish(pipeline(itemSource(10), Item.class).chain(lookup).to(sink, Item.class));

    assertThat(report.status()).isEqualTo(Status.FINISHED);
    assertThat(builds).hasValue(3);
    assertThat(log).filteredOn(line -> line.endsWith("has recovered")).hasSize(1);
    assertThat(sink.column("id")).isEqualTo(ids(0, 10));
    assertThat(storedErrors()).isEmpty();
  }

  @Test
  void sinkThatIsDownAtStartIsWaitedFor() {
    sink.failToDescribe(Errors.CONNECTION_FAILED.because("not yet"));

    try (RunningPipeline running = itemsToSink(itemSource(5)).start()) {
      eventually(() -> running.status() == Status.RECOVERING);
      sink.failToDescribe(null);

      assertThat(running.await().counts().written()).isEqualTo(5);
    }
  }

  @Test
  void missingTableAndRefusedCredentialsAreFatalAtFirstStartOnly() {
    sink.failToDescribe(Errors.NOT_FOUND.because("no table"));
    assertThat(finish(itemsToSink(itemSource(1))).exitCode()).isEqualTo(66);

    sink.failToDescribe(Errors.CREDENTIALS_INVALID.because("refused"));
    assertThat(finish(itemsToSink(itemSource(1))).exitCode()).isEqualTo(77);

    SinkScript refuse =
        _ -> {
          throw Errors.CREDENTIALS_INVALID.because("being rotated");
        };
    sink.failToDescribe(null).next(refuse, refuse, refuse, refuse);
    assertThat(finish(itemsToSink(itemSource(1))).exitCode()).isZero();
  }

  @Test
  void unrecognisedErrorStopsOnceItsRetriesAreSpent() {
    sink.always(
        _ -> {
          throw new IllegalStateException("code 9999");
        });

    ExitReport report = finish(itemsToSink(itemSource(5)));

    assertThat(sink.calls()).hasSize(3);
    assertThat(report.status()).isEqualTo(Status.FAILED);
    assertThat(report.exitCode()).isEqualTo(70);
    assertThat(storedErrors()).isEmpty();
  }

  @Test
  void stopCancelsTheWait() {
    sink.always(SinkScript.UNREACHABLE);
    RunningPipeline running =
        itemsToSink(itemSource(5))
            .recovery(RecoverySettings.DEFAULT.withDelays(HOUR, HOUR))
            .start();
    eventually(() -> !log.isEmpty());

    running.stop();

    assertThat(running.await().status()).isEqualTo(Status.STOPPED);
    assertThat(running.await().exitCode()).isEqualTo(75);
    assertThat(sink.calls()).hasSize(3);
  }

  @Test
  void writeThatNeverReturnsIsGivenUpAtTheDrainDeadline() {
    MemorySource source = itemSource(5);
    sink.always(SinkScript.HANG);
    RunningPipeline running =
        itemsToSink(source)
            .checkpoint(CheckpointSettings.DEFAULT.withDrainTimeout(millis(100)))
            .start();
    eventually(() -> !sink.calls().isEmpty());

    running.stop();

    assertThat(running.await().failure().code()).isEqualTo("core.drain.timeout");
    assertThat(source.committed(0)).isZero();
  }

  @Test
  void operatorThatNeverReturnsDoesNotHoldUpTheExit() {
    CompletableFuture<Thread> worker = new CompletableFuture<>();
    Chain.Transform<Item, Item> stuck =
        item -> {
          worker.complete(Thread.currentThread());
          try {
            Thread.sleep(HOUR);
          } catch (InterruptedException e) {
            throw new IOException("the lookup was interrupted", e);
          }
          return item;
        };
    MemorySource source = itemSource(1);
    RunningPipeline running =
        pipeline(source, Item.class)
            .<Item>chain((items, _) -> items.tryMap(stuck, ErrorPolicy.SKIP))
            .to(sink, Item.class)
            .checkpoint(CheckpointSettings.DEFAULT.withDrainTimeout(millis(10)))
            .start();
    eventually(worker::isDone);

    running.stop();

    assertThat(running.await().failure().code()).isEqualTo("core.drain.timeout");
    eventually(() -> !worker.join().isAlive());
    assertThat(running.counts().skipped()).isZero();
    assertThat(source.committed(0)).isZero();
  }

  @Test
  void slowStageDoesNotHoldUpAStopForItsWholeBatch() {
    MemorySource source = itemSource(10_000).batchSize(10_000);
    RunningPipeline running =
        pipeline(source, Item.class)
            .<Item>chain(
                (items, _) -> items.inspect(_ -> LockSupport.parkNanos(millis(10).toNanos())))
            .to(sink, Item.class)
            .start();
    eventually(() -> !sink.rows().isEmpty());

    running.stop();

    assertThat(running.await().exitCode()).isZero();
    assertThat(source.committed(0)).isEqualTo(sink.rows().size()).isLessThan(10_000);
  }

  @Test
  void rowsOfALostLaneDoNotFollowTheNewOwnersRows() {
    MemorySource source = new MemorySource(1).add(0, items(0, 1));
    sink.batching(new Batching(2, 1 << 20, HOUR));

    try (RunningPipeline running = itemsToSink(source).threads(2).start()) {
      eventually(() -> running.counts().read() == 1 && running.status() == Status.RUNNING);
      source.lose(0, 1);
      eventually(() -> running.counts().read() == 2);
      source.add(0, items(1, 2));
      eventually(() -> source.committed(0) == 2);
    }

    assertThat(sink.column("id")).containsExactly(0L, 1L);
  }

  @Test
  void splitAskedAfterALostReplyIsNotTakenAtOnce() {
    sink.next(SinkScript.LOSE_REPLY, call -> WriteResult.Split.inHalves(call.rows().size()));

    finish(itemsToSink(itemSource(4)));

    assertThat(sink.column("id")).isEqualTo(ids(0, 4));
  }

  @Test
  void splitThatIsAskedAgainAndAgainIsTaken() {
    sink.next(SinkScript.UNREACHABLE)
        .always(
            call ->
                call.rows().size() > 2
                    ? WriteResult.Split.inHalves(4)
                    : SinkScript.ACCEPT.answer(call));

    finish(itemsToSink(itemSource(4)));

    assertThat(sink.column("id")).isEqualTo(ids(0, 4));
  }

  @Test
  void withoutRecoveryThePipelineFailsAsSoonAsNoLaneCanMove() {
    sink.always(SinkScript.UNREACHABLE);

    ExitReport report =
        finish(
            itemsToSink(new MemorySource(1).add(0, items(0, 5)))
                .recovery(RecoverySettings.DISABLED));

    assertThat(report.status()).isEqualTo(Status.FAILED);
    assertThat(report.exitCode()).isEqualTo(69);
  }

  @Test
  void withoutRecoveryOtherLanesGoOnUntilTheStallHasLastedTooLong() {
    MemorySource source = new MemorySource(2).add(0, items(0, 1));
    sink.always(
        call ->
            (call.rows().stream().anyMatch(hasId(9)) ? SinkScript.UNREACHABLE : SinkScript.ACCEPT)
                .answer(call));
    RunningPipeline running =
        itemsToSink(source)
            .recovery(RecoverySettings.DISABLED)
            .checkpoint(new CheckpointSettings(millis(10), HOUR, Duration.ofSeconds(2)))
            .start();
    eventually(() -> source.committed(0) == 1);

    source.add(1, items(9, 10));
    eventually(() -> sink.calls().size() == 4 && running.status() != Status.RUNNING);
    source.add(0, items(1, 2));

    assertThat(running.await().status()).isEqualTo(Status.FAILED);
    assertThat(source.committed(0)).isEqualTo(2);
    assertThat(source.committed(1)).isZero();
  }

  @Test
  void revokedLaneIsDeliveredAndCommittedBeforeItMoves() {
    MemorySource source = new MemorySource(1).add(0, items(0, 5));
    sink.batching(new Batching(100, 1 << 20, HOUR));

    try (RunningPipeline running = itemsToSink(source).threads(2).start()) {
      eventually(() -> running.counts().read() == 5);
      source.revoke(0, 1);
      eventually(() -> source.committed(0) == 5);
    }

    assertThat(sink.column("id")).isEqualTo(ids(0, 5));
  }
}
