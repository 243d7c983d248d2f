package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.weir.api.chain.Collector;
import dev.weir.api.chain.Emitter;
import dev.weir.api.chain.StageLifecycle;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.StageCounts;
import dev.weir.api.report.Status;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.RowBlock;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testkit.SinkScript;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class DeliveryTest extends PipelineFixture {

  @Test
  void finiteSourceIsDeliveredInOrderAndCommitted() {
    MemorySource source = itemSource(2_500);

    ExitReport report = finish(itemsToSink(source));

    assertThat(report.status()).isEqualTo(Status.FINISHED);
    assertThat(report.exitCode()).isZero();
    assertThat(report.counts())
        .hasToString("read 2,500, written 2,500, filtered 0, skipped 0, errors 0");
    assertThat(sink.column("id")).isEqualTo(ids(0, 2_500));
    assertThat(source.committed(0)).isEqualTo(2_500);
    assertThat(finish(itemsToSink(source)).counts().read()).isZero();
  }

  @Test
  void batchesAreSealedByRows() {
    sink.batching(new Batching(40, 1 << 20, Duration.ofHours(1)));

    finish(itemsToSink(itemSource(100)));

    assertThat(sink.calls()).extracting(call -> call.rows().size()).containsExactly(40, 40, 20);
  }

  @Test
  void batchesAreSealedByBytes() {
    sink.batching(new Batching(1_000_000, 10_000, Duration.ofHours(1)));

    finish(itemsToSink(itemSource(1_000)));

    assertThat(sink.calls().subList(0, sink.calls().size() - 1))
        .hasSizeGreaterThan(3)
        .allSatisfy(
            call -> assertThat(RowBlock.estimateBytes(call.rows())).isBetween(9_900L, 10_100L));
  }

  @Test
  void batchesAreSealedByLinger() {
    MemorySource source = new MemorySource(1).add(0, items(0, 3));

    try (RunningPipeline _ = itemsToSink(source).start()) {
      eventually(() -> source.committed(0) == 3);
    }

    assertThat(sink.column("id")).isEqualTo(ids(0, 3));
  }

  @Test
  void aTrickleGathersBeforeASinkThatIsSlowerThanTheLinger() {
    MemorySource source = new MemorySource(1).batchSize(1).add(0, items(0, 50));
    Semaphore answer = new Semaphore(0);
    sink.batching(new Batching(1_000, 1 << 20, Duration.ZERO))
        .writesInFlight(1)
        .next(
            call -> {
              answer.acquireUninterruptibly();
              return SinkScript.ACCEPT.answer(call);
            });

    try (RunningPipeline running = itemsToSink(source).start()) {
      eventually(() -> running.counts().read() == 50);
      answer.release();
      eventually(() -> source.committed(0) == 50);
    }

    assertThat(sink.calls()).hasSize(3);
    assertThat(sink.column("id")).isEqualTo(ids(0, 50));
  }

  @Test
  @Tag("at-least-once")
  void commitWaitsForTheOldestOpenBatch() {
    MemorySource source = new MemorySource(1).batchSize(1).add(0, items(0, 1));
    Semaphore answer = new Semaphore(0);
    sink.next(
        SinkScript.ACCEPT,
        call -> {
          answer.acquireUninterruptibly();
          return SinkScript.ACCEPT.answer(call);
        });
    Pipeline<Item> pipeline =
        pipeline(source, Item.class)
            .chain((items, _) -> items.filter(item -> item.id() != 2))
            .to(sink, Item.class);

    try (RunningPipeline running = pipeline.start()) {
      eventually(() -> source.committed(0) == 1);
      source.add(0, items(1, 3));
      eventually(() -> running.counts().filtered() == 1 && sink.calls().size() == 2);
      await().during(millis(200)).until(() -> source.committed(0) == 1);
      answer.release();
      eventually(() -> source.committed(0) == 3);
    }
  }

  @Test
  void lostReplyIsRetriedWithTheSameTokenOnTheNextReplica() {
    sink.shards(1, 2, null).next(SinkScript.LOSE_REPLY);

    finish(itemsToSink(itemSource(5)));

    assertThat(sink.calls()).extracting(SinkScript.Call::replica).containsExactly(0, 1);
    assertThat(sink.calls().get(1).token()).isEqualTo(sink.calls().get(0).token());
    assertThat(sink.column("id")).isEqualTo(ids(0, 5));
  }

  @Test
  void openBreakerKeepsWritesAwayFromADeadReplica() {
    sink.shards(1, 2, null)
        .batching(new Batching(1, 1 << 20, Duration.ZERO))
        .always(
            call ->
                (call.replica() == 0 ? SinkScript.UNREACHABLE : SinkScript.ACCEPT).answer(call));

    finish(itemsToSink(itemSource(200)));

    assertThat(sink.column("id")).isEqualTo(ids(0, 200));
    assertThat(sink.calls()).filteredOn(call -> call.replica() == 0).hasSizeBetween(2, 10);
  }

  @Test
  void rowsOfOneKeyGoToOneShard() {
    sink.columns(Field.of("id", Type.INT64)).shards(2, 1, "id");

    finish(
        itemsToSink(new MemorySource(2).add(0, items(0, 4)).add(1, items(0, 4)).end()).threads(2));

    assertThat(sink.rows(0))
        .extracting(row -> row.get("id"))
        .containsExactlyInAnyOrder(0L, 0L, 2L, 2L);
    assertThat(sink.rows(1))
        .extracting(row -> row.get("id"))
        .containsExactlyInAnyOrder(1L, 1L, 3L, 3L);
  }

  sealed interface Event {}

  record Even(long id) implements Event {}

  record Odd(long id, boolean odd) implements Event {}

  @Test
  @Tag("no-silent-drop")
  void recordGoesToEveryRouteThatItMatches() {
    ScriptedSink small = new ScriptedSink();
    ScriptedSink odd = new ScriptedSink();

    ExitReport report =
        finish(
            pipeline(itemSource(8), Item.class)
                .<Event>chain(
                    (items, _) ->
                        items.map(
                            item ->
                                item.id() % 2 == 0
                                    ? new Even(item.id())
                                    : new Odd(item.id(), true)))
                .route("even", _ -> true, sink, Even.class)
                .route("small", even -> even.id() < 3, small, Even.class)
                .route("odd", event -> event.id() < 4, odd, Odd.class));

    assertThat(sink.column("id")).containsExactly(0L, 2L, 4L, 6L);
    assertThat(small.column("id")).containsExactly(0L, 2L);
    assertThat(odd.rows())
        .containsExactly(Row.of("id", 1L, "odd", true), Row.of("id", 3L, "odd", true));
    assertThat(report.counts().stages().get("route")).isEqualTo(new StageCounts(6, 2, 0, 0, 0));
  }

  @Test
  @Tag("bounded-memory")
  void fullSinkPausesTheSource() {
    MemorySource source = itemSource(100_000);
    CountDownLatch slow = new CountDownLatch(1);
    sink.always(
        call -> {
          await()
              .forever()
              .pollDelay(Duration.ZERO)
              .pollInSameThread()
              .until(() -> slow.getCount() == 0);
          return SinkScript.ACCEPT.answer(call);
        });

    try (RunningPipeline running = itemsToSink(source).memory(256 << 10).start()) {
      eventually(() -> !sink.calls().isEmpty());
      await().during(millis(300)).until(() -> source.polled(0) < 5_000);
      slow.countDown();

      assertThat(running.await().counts().written()).isEqualTo(100_000);
    }
  }

  @Test
  @Tag("bounded-memory")
  void hugeFanOutOfOneBatchIsHeldBackToo() {
    sink.always(SinkScript.HANG);
    Pipeline<Item> pipeline =
        pipeline(itemSource(100), Item.class)
            .<Item>chain(
                (items, _) ->
                    items.flatMap(
                        (item, out) -> IntStream.range(0, 1_000).forEach(_ -> out.emit(item))))
            .to(sink, Item.class)
            .memory(256 << 10)
            .checkpoint(CheckpointSettings.DEFAULT.withDrainTimeout(millis(50)));

    try (RunningPipeline running = pipeline.start()) {
      eventually(() -> !sink.calls().isEmpty());
      await().during(millis(300)).until(() -> running.counts().read() < 10);
    }
  }

  @Test
  void columnAddedWhileRunningIsUsedWithNoRestart() {
    MemorySource source = new MemorySource(1).add(0, items(0, 1));
    sink.columns(Field.of("id", Type.INT64));

    try (RunningPipeline _ = pipeline(source, Row.class).to(sink, Row.class).start()) {
      eventually(() -> source.committed(0) == 1);
      sink.columns(Field.of("id", Type.INT64), Field.of("c", Type.TEXT).orAbsent());
      source.add(0, List.of("{\"id\":1,\"c\":\"new\"}", "{\"id\":2}", "{\"id\":3,\"d\":0}"));
      eventually(() -> source.committed(0) == 4);
    }

    assertThat(sink.rows())
        .containsExactly(Row.of("id", 0L), Row.of("id", 1L, "c", "new"), Row.of("id", 2L));
    assertThat(storedErrors())
        .extracting(ErrorRecord::code, ErrorRecord::field)
        .containsExactly(tuple("record.field.unknown", "d"));
  }

  @Test
  void batchIsEncodedAnewForATableThatHasChanged() {
    sink.columns(Field.of("id", Type.INT64))
        .next(
            _ -> {
              sink.columns(Field.of("id", Type.TEXT));
              return new WriteResult.TableChanged(Errors.SCHEMA_MISMATCH.because("altered"));
            });

    assertThat(finish(itemsToSink(itemSource(2))).exitCode()).isZero();
    assertThat(sink.column("id")).containsExactly("0", "1");
    assertThat(sink.calls()).extracting(SinkScript.Call::token).doesNotHaveDuplicates();
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void tableSaidToHaveChangedThatHasNotStopsThePipeline() {
    sink.always(_ -> new WriteResult.TableChanged(Errors.SCHEMA_MISMATCH.because("altered")));

    ExitReport report = finish(itemsToSink(itemSource(2)));

    assertThat(report.failure().code()).isEqualTo("core.schema.mismatch");
    assertThat(storedErrors()).isEmpty();
  }

  @Test
  void fieldWithNoColumnIsReportedBeforeAnyDataMoves() {
    MemorySource source = itemSource(2);
    sink.columns(Field.of("other", Type.INT64).orAbsent());

    ExitReport report = finish(itemsToSink(source));

    assertThat(report.exitCode()).isEqualTo(78);
    assertThat(report.failure().field(ErrorField.FIELD)).isEqualTo("id");
    assertThat(source.polled(0)).isZero();
  }

  @Test
  void stageThatKeepsATotalIsDrainedAtARestartAndAtTheEnd() {
    final class Total implements Collector<Item>, StageLifecycle {
      private final Emitter<Item> out;
      private long sum;

      Total(Emitter<Item> out) {
        this.out = out;
      }

      @Override
      public void collect(Item item) {
        sum += item.id();
      }

      @Override
      public void drain() {
        out.emit(new Item(sum));
      }
    }

    MemorySource source = new MemorySource(1).add(0, items(0, 5));
    RunningPipeline running =
        pipeline(source, Item.class)
            .<Item>chain((items, _) -> items.through(Total::new))
            .to(sink, Item.class)
            .start();
    eventually(() -> source.polled(0) == 5);
    assertThat(source.committed(0)).isZero();

    source.failNextPoll(Errors.CONNECTION_FAILED.because("gone"));
    source.add(0, items(5, 7)).end();

    assertThat(running.await().exitCode()).isZero();
    assertThat(sink.column("id")).containsExactly(10L, 11L);
  }

  @Test
  void chainFactoryRunsOncePerWorker() {
    List<Integer> workers = new CopyOnWriteArrayList<>();

    finish(
        pipeline(new MemorySource(3).end(), Item.class)
            .<Item>chain(
                (items, context) -> {
                  workers.add(context.worker());
                  return items;
                })
            .to(sink, Item.class)
            .threads(3));

    assertThat(workers).containsExactlyInAnyOrder(0, 1, 2);
  }
}
