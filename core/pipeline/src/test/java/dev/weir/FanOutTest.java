package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.ChainFactory;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.report.ExitReport;
import dev.weir.api.sink.Batching;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.type.Row;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testkit.SinkScript;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One payload that fans out to far more than the budget. */
@Tag("bounded-memory")
final class FanOutTest extends PipelineFixture {
  private static final int CHILDREN = 20_000;
  private static final long BUDGET_BYTES = 32 << 10;

  private final MemorySource source = new MemorySource(1).add(0, items(0, 1));
  private final AtomicLong emitted = new AtomicLong();
  private final CompletableFuture<Void> sinkGoesOn = new CompletableFuture<>();
  private final SinkScript stalled =
      call -> {
        sinkGoesOn.join();
        return SinkScript.ACCEPT.answer(call);
      };

  @AfterEach
  void releaseSink() {
    sinkGoesOn.complete(null);
  }

  @Test
  void waitsForAStalledSinkAndACleanStopDeliversItWhole() {
    sink.always(stalled);
    RunningPipeline running = to((items, _) -> fanOut(items)).start();
    awaitWait(running);

    running.stop();
    sinkGoesOn.complete(null);

    assertThat(running.await().exitCode()).isZero();
    assertThat(sink.column("id")).isEqualTo(ids(0, CHILDREN));
    assertThat(source.committed(0)).isOne();
  }

  @Test
  @Tag("at-least-once")
  void stopThatTimesOutLeavesThePayloadForTheNextRun() {
    sink.always(SinkScript.HANG);
    RunningPipeline running =
        to((items, _) -> fanOut(items))
            .checkpoint(CheckpointSettings.DEFAULT.withDrainTimeout(millis(50)))
            .start();
    awaitWait(running);

    running.stop();

    assertThat(running.await().failure().descriptor()).isEqualTo(Errors.DRAIN_TIMEOUT);
    assertThat(source.committed(0)).isZero();
  }

  @Test
  @Tag("at-least-once")
  void laneThatIsLostDuringALongWaitIsReadAgain() {
    sink.always(stalled);
    RunningPipeline running =
        to((items, _) -> fanOut(items))
            .checkpoint(
                CheckpointSettings.DEFAULT.withInterval(millis(10)).withDrainTimeout(millis(50)))
            .start();
    awaitWait(running);

    source.lose(0, 0);
    eventually(() -> source.polled(0) == 0);
    sinkGoesOn.complete(null);
    source.end();

    assertThat(running.await().exitCode()).isZero();
    assertThat(sink.column("id")).endsWith(ids(0, CHILDREN).toArray());
    assertThat(source.committed(0)).isOne();
  }

  @Test
  void waitsForAStalledErrorDestination() {
    ScriptedSink errors = new ScriptedSink().always(stalled);
    RunningPipeline running =
        to((items, _) -> fanOut(items).tryMap(item -> refuse(item, 10), ErrorPolicy.TO_ERROR))
            .errorsTo(errors)
            .start();
    eventually(() -> !errors.calls().isEmpty());
    awaitWait(running);

    sinkGoesOn.complete(null);
    source.end();

    assertThat(running.await().counts().errors()).isEqualTo(CHILDREN / 10);
  }

  @Test
  void rowsThatTheSinkRejectsWaitForAStalledErrorDestination() {
    ScriptedSink errors = new ScriptedSink().always(stalled);
    sink.batching(new Batching(CHILDREN, 1 << 30, millis(10)))
        .always(SinkScript.rejectRows(_ -> true));
    RunningPipeline running =
        to((items, _) -> fanOut(items)).memory(4 << 20).errorsTo(errors).start();

    eventually(() -> !errors.calls().isEmpty() && running.counts().errors() > 0);
    assertThat(running.counts().errors()).isLessThan(CHILDREN / 4);

    sinkGoesOn.complete(null);
    source.end();
    assertThat(running.await().counts().errors()).isEqualTo(CHILDREN);
  }

  @Test
  void originalThatFillsABatchOfErrorsIsNotCopiedForEachChild() throws IOException {
    int payloadBytes = 100_000;
    MemorySource large = MemorySource.of("{\"id\":0" + " ".repeat(payloadBytes) + "}");

    finish(
        pipeline(large, Item.class)
            .<Item>chain(
                (items, _) ->
                    fanOut(items)
                        .filter(item -> item.id() < 100)
                        .tryMap(item -> refuse(item, 1), ErrorPolicy.TO_ERROR))
            .to(sink, Item.class)
            .memory(16L * payloadBytes));

    assertThat(storedErrors()).hasSize(100);
    try (Stream<Path> files = Files.walk(data)) {
      assertThat(files.mapToLong(file -> file.toFile().length()).sum())
          .isLessThan(20L * payloadBytes);
    }
  }

  @Test
  void recordWhoseChildrenKeepFailingBecomesAnErrorRecordAndTheNextGoesOn() {
    source.add(0, items(1, 2)).end();
    RunningPipeline running =
        pipeline(source, Item.class)
            .<Item>chain(
                (items, _) ->
                    items
                        .tryFlatMap(
                            item -> Collections.nCopies(item.id() == 0 ? 1_000_000_000 : 1, item),
                            ErrorPolicy.FAIL)
                        .named("copy")
                        .tryMap(item -> refuse(item, 2), ErrorPolicy.TO_ERROR))
            .to(sink, Item.class)
            .discardErrors()
            .start();

    assertThat(running.await().counts().errors()).isBetween(100_001L, 100_020L);
    assertThat(running.recentErrors().of("copy"))
        .map(entry -> entry.record().lineage().path())
        .containsExactly(List.of(0));
    assertThat(sink.column("id")).containsExactly(1L);
    assertThat(source.committed(0)).isEqualTo(2);
  }

  @Test
  void fewerErrorsEndAFanOutIfEachRepeatsAHugeField() {
    Row child = Row.of("id", 1, "blob", "x".repeat(2 << 20));

    ExitReport report =
        finish(
            pipeline(source.end(), Item.class)
                .<Row>chain(
                    (items, _) ->
                        items
                            .tryFlatMap(_ -> Collections.nCopies(CHILDREN, child), ErrorPolicy.FAIL)
                            .<Row>tryMap(
                                _ -> {
                                  throw Errors.CHECK_FAILED.because("a test");
                                },
                                ErrorPolicy.TO_ERROR))
                .to(sink, Row.class)
                .discardErrors());

    assertThat(report.counts().errors()).isBetween(256L, 280L);
    assertThat(source.committed(0)).isOne();
  }

  @Test
  void hugeRowsAfterManySmallOnesSealTheBatchAtOnce() {
    sink.batching(new Batching(CHILDREN, 1 << 20, millis(60_000)));
    List<Row> children = new ArrayList<>(Collections.nCopies(300, Row.of("id", 0, "blob", "")));
    children.addAll(Collections.nCopies(10, Row.of("id", 1, "blob", "x".repeat(1 << 20))));

    finish(
        pipeline(source.end(), Item.class)
            .<Row>chain((items, _) -> items.tryFlatMap(_ -> children, ErrorPolicy.FAIL))
            .to(sink, Row.class));

    assertThat(sink.calls()).hasSize(10);
  }

  @Test
  void copiesOfOneRecordForManySinksStayWithinTheBudget() {
    Row row = Row.of("id", 0, "blob", "x".repeat((int) BUDGET_BYTES / 16));
    Pipeline<Row> pipeline =
        pipeline(source, Item.class)
            .<Row>chain((items, _) -> items.map(_ -> row))
            .memory(BUDGET_BYTES);
    for (int i = 0; i < 60; i++) {
      pipeline = pipeline.route("s" + i, _ -> true, new ScriptedSink().always(stalled), Row.class);
    }
    RunningPipeline running = pipeline.start();
    awaitWait(running);
    assertThat(bufferedBytes(running)).isLessThan(2.0 * BUDGET_BYTES);

    sinkGoesOn.complete(null);
    source.end();

    assertThat(running.await().counts().written()).isEqualTo(60);
  }

  @Test
  void errorsOfANestedFanOutKeepTheirPaths() {
    source.end();

    finish(
        to(
            (items, _) ->
                fanOut(items)
                    .tryFlatMap(item -> List.of(new Item(-1), item), ErrorPolicy.FAIL)
                    .tryMap(item -> refuse(item, 7_000), ErrorPolicy.TO_ERROR)));

    assertThat(storedErrors())
        .map(error -> error.lineage().path())
        .containsExactly(List.of(0, 1, 2), List.of(0, 7_001, 2), List.of(0, 14_001, 2));
    assertThat(sink.calls().size()).isGreaterThan(10);
  }

  @Test
  void duplicatesAmongTheChildrenAreDroppedOnceTheFirstAreDelivered() {
    source.end();

    ExitReport report =
        finish(to((items, _) -> fanOut(items).dedupe(item -> item.id() / 4, 10, ErrorPolicy.FAIL)));

    assertThat(report.exitCode()).isZero();
    assertThat(sink.column("id"))
        .isEqualTo(LongStream.range(0, CHILDREN / 4).mapToObj(key -> key * 4).toList());
  }

  @Test
  void duplicateAmongTheChildrenIsKeptIfTheFirstIsRejected() {
    source.end();
    sink.always(SinkScript.rejectRows(hasId(0)));

    finish(to((items, _) -> fanOut(items).dedupe(_ -> "key", 10, ErrorPolicy.FAIL)));

    assertThat(sink.column("id")).contains(1L);
  }

  private Pipeline<Item> to(ChainFactory<Item, Item> chain) {
    return pipeline(source, Item.class).chain(chain).to(sink, Item.class).memory(BUDGET_BYTES);
  }

  private Chain<Item> fanOut(Chain<Item> items) {
    return items.flatMap(
        (_, out) -> {
          for (int id = 0; id < CHILDREN; id++) {
            out.emit(new Item(id));
            emitted.incrementAndGet();
          }
        });
  }

  /** The worker says what it holds only between steps, or while a payload waits. */
  private void awaitWait(RunningPipeline running) {
    eventually(() -> bufferedBytes(running) >= BUDGET_BYTES / 4);
    assertThat(emitted).hasValueLessThan(CHILDREN / 4);
  }

  private static double bufferedBytes(RunningPipeline running) {
    return running.metrics.series("etl_worker_buffered_bytes").stream()
        .mapToDouble(gauge -> gauge.getValue())
        .sum();
  }

  private static Item refuse(Item item, int oneIn) {
    if (item.id() % oneIn == 0) {
      throw Errors.CHECK_FAILED.because("a test");
    }
    return item;
  }
}
