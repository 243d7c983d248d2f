package dev.weir.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.ConnectorContext;
import dev.weir.api.chain.Chain;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Decoding;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.report.Status;
import dev.weir.api.sink.Batching;
import dev.weir.api.source.Payload;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.api.type.Row;
import dev.weir.engine.plan.Plan;
import dev.weir.json.Json;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.SinkScript;
import dev.weir.toolkit.request.Request;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Rare orders of events, which a seed reaches only by chance. */
final class InterleavingsTest extends SteppedRun {
  private static final Plan.Input<Item> JSON = new Plan.Input<>(Json.lines(Item.class), null);

  private final MemorySource source = new MemorySource(1);

  @Test
  void recordThatIsHeldBackAndBreaksAConditionGetsNoOtherPayloadsOriginal() {
    Predicate<Item> when =
        _ -> {
          throw Errors.CHECK_FAILED.because("a test");
        };
    start(
        source,
        JSON,
        (items, _) -> items.<Item>through(GeneratedChain.Buffer::new),
        when,
        RecoverySettings.DEFAULT);

    source.add(0, List.of("{\"id\": 1}", "{\"id\": 2}"));
    runUntil(() -> source.committed(0) == 2);

    assertThat(errors.column("current")).containsExactly(Row.of("id", 1L), Row.of("id", 2L));
    assertThat(errors.column("original")).containsOnlyNulls();
  }

  @Test
  void rebalanceCommitsABatchWhoseLastRecordWaitsInADedupe() {
    sink.batching(new Batching(100, 1 << 20, Duration.ofSeconds(10)));
    start(
        source,
        JSON,
        (items, _) -> items.dedupe(_ -> "key", 10, ErrorPolicy.FAIL),
        null,
        RecoverySettings.DEFAULT);
    source.add(0, List.of("{\"id\": 1}", "{\"id\": 2}"));
    runFor(Duration.ofSeconds(1));

    source.revoke(0, 0);
    runUntil(() -> source.committed(0) == 2);

    assertThat(sink.column("id")).containsExactly(1L);
  }

  @Test
  @Tag("at-least-once")
  void recordIsNotDroppedAsADuplicateOfOneWhoseLaneWasLostBeforeItsWrite() {
    MemorySource lanes = new MemorySource(2);
    sink.batching(new Batching(100, 1 << 20, Duration.ofSeconds(10)))
        .always(SinkScript.rejectRows(row -> row.get("id").equals(1L)));
    start(
        lanes,
        JSON,
        (items, _) -> items.dedupe(_ -> "key", 10, ErrorPolicy.FAIL),
        null,
        RecoverySettings.DEFAULT);
    lanes.add(0, List.of("{\"id\": 1}"));
    runFor(Duration.ofSeconds(1));
    lanes.add(1, List.of("{\"id\": 2}"));
    runFor(Duration.ofSeconds(1));

    lanes.lose(0, 0);
    runUntil(() -> lanes.committed(1) == 1);

    assertThat(sink.column("id")).containsExactly(2L);
  }

  @Test
  void rejectionStopsTheRunAlthoughAStageHasJustMetAnOutage() {
    sinkPolicy = ErrorPolicy.FAIL;
    sink.always(SinkScript.rejectRows(_ -> true));
    Chain.Transform<Item, Item> lookUp =
        item -> {
          if (item.id() == 2) {
            throw Faults.outage();
          }
          return item;
        };
    start(source, JSON, (items, _) -> items.tryMap(lookUp), null, RecoverySettings.DEFAULT);

    source.add(0, List.of("{\"id\": 1}", "{\"id\": 2}"));
    runUntil(() -> engine.report().isDone());

    assertThat(engine.report().join().failure().descriptor()).isEqualTo(Errors.SINK_REJECTED);
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void registrysOutageEndsWithARequestThatThenFailsAlone() {
    RequestSource callers = new RequestSource(1);
    start(
        callers,
        new Plan.Input<>(new Decoding<>(new DownThenBad(), Item.class), ErrorPolicy.FAIL),
        (items, _) -> items,
        null,
        RecoverySettings.DEFAULT);

    Request request = callers.trySend(List.of("bad"));
    runUntil(request.answer()::isDone);
    runFor(Duration.ofSeconds(1));

    assertThat(request.answer().exceptionNow()).hasMessageStartingWith(Errors.DECODE_FAILED.code());
    assertThat(status()).isEqualTo(Status.RUNNING);
    callers.hangUp();
  }

  /** Its registry is down for the first payload, which then turns out to be bad. */
  private static final class DownThenBad implements Format, FormatReader<String> {
    private boolean wasDown;

    @Override
    public FormatReader<?> open(List<String> topics, ConnectorContext context) {
      return this;
    }

    @Override
    public String name() {
      return "test";
    }

    @Override
    public List<InputSchema<String>> expectedSchemas() {
      return List.of();
    }

    @Override
    public InputSchema<String> begin(Payload payload) {
      WeirException failure = wasDown ? Errors.DECODE_FAILED.because("a test") : Faults.outage();
      wasDown = true;
      throw failure;
    }

    @Override
    public String cursor() {
      return "";
    }

    @Override
    public void end() {}
  }
}
