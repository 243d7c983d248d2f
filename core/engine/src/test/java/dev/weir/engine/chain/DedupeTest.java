package dev.weir.engine.chain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Metrics;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import dev.weir.engine.FakeSource;
import dev.weir.engine.metrics.MetricRegistry;
import dev.weir.engine.metrics.PipelineMetrics;
import dev.weir.engine.metrics.StageKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Records are rows with a key. A test says when each polled batch is delivered. */
final class DedupeTest {
  private final Host host = new Host();
  private final List<Row> output = new ArrayList<>();
  private RunningChain<Row> chain = dedupe(100);

  @Test
  void duplicateOfADeliveredRecordIsDropped() {
    push("key", "first");
    host.deliverBatch();

    push("key", "second");

    assertThat(values()).containsExactly("first");
    assertThat(host.deferred).isEmpty();
  }

  @Test
  void exactCopyOfAnUndeliveredRecordIsDroppedAtOnce() {
    push("key", "first");
    push("key", "first");

    assertThat(values()).containsExactly("first");
    assertThat(host.deferred).isEmpty();
  }

  @Test
  void otherDuplicateWaitsAndGoesOnIfTheFirstRecordFails() {
    push("key", "first");
    push("key", "second");
    assertThat(values()).containsExactly("first");

    host.delivery.markUndelivered(0, 1);
    host.deliverBatch();
    host.deferred.getFirst().retry().run();

    assertThat(values()).containsExactly("first", "second");
  }

  @Test
  void oldestKeyIsForgottenPastTheLimit() {
    chain = dedupe(2);
    List.of("a", "b", "c").forEach(key -> push(key, key));
    host.deliverBatch();

    List.of("c", "b", "a").forEach(key -> push(key, key));

    assertThat(values()).containsExactly("a", "b", "c", "a");
  }

  @Test
  @Tag("bounded-memory")
  void oldestRecordIsNoLongerKeptPastTheByteLimit() {
    host.bufferLimitBytes = 5_000;
    String large = "x".repeat(1_000);
    List.of("a", "b", "c").forEach(key -> push(key, large));

    push("c", large);
    assertThat(host.deferred).as("the copy of a kept record is dropped").isEmpty();

    push("a", large);
    assertThat(host.deferred).hasSize(1);
  }

  @Test
  void keysAreComparedByContentWhetherShortOrLong() {
    String text = "x".repeat(1_000);
    Supplier<Stream<Object>> keys =
        () ->
            Stream.of(
                new byte[] {1},
                new byte[1_000],
                text,
                text + "y",
                List.of(text, 1L),
                List.of(text, "1"),
                List.of(1L, text));
    keys.get().forEach(key -> push(key, "first"));
    host.deliverBatch();

    keys.get().forEach(key -> push(key, "second"));

    assertThat(values()).hasSize(7).containsOnly("first");
  }

  @Test
  void digestIgnoresTheOrderOfASetAndTellsLoneSurrogatesApart() {
    assertThat(KeyDigest.of(new LinkedHashSet<>(List.of("a", "b"))))
        .isNotNull()
        .isEqualTo(KeyDigest.of(new LinkedHashSet<>(List.of("b", "a"))));
    assertThat(KeyDigest.of("\ud800")).isNotEqualTo(KeyDigest.of("\ud801"));
  }

  @Test
  void keyWithAnEqualsOfItsOwnHasNoDigest() {
    assertThat(KeyDigest.of(List.of("a", Path.of("b")))).isNull();
  }

  private RunningChain<Row> dedupe(int maxKeys) {
    return new RunningChain<Row>(
        (rows, _) -> rows.dedupe(row -> row.get("key"), maxKeys, ErrorPolicy.FAIL),
        host,
        new OperatorClasses(),
        (Row row) -> output.add(row));
  }

  private void push(Object key, String value) {
    host.payload++;
    host.beginPayload();
    chain.collect(Row.of("key", key, "value", value));
  }

  private List<String> values() {
    return output.stream().map(row -> String.valueOf(row.get("value"))).toList();
  }

  private static final class Host extends ChainHost {
    final List<DeferredRecord> deferred = new ArrayList<>();
    final PipelineMetrics metrics = new PipelineMetrics(new MetricRegistry(), "test");
    DeliveryState delivery = undelivered();
    long bufferLimitBytes = Long.MAX_VALUE;
    int payload = -1;

    Host() {
      super(ChainRules.DEFAULT);
    }

    /** The sinks answer for the current batch, and the next one begins. */
    void deliverBatch() {
      delivery.addPending(-1);
      delivery = undelivered();
    }

    private static DeliveryState undelivered() {
      DeliveryState state = new DeliveryState();
      state.addPending(1);
      return state;
    }

    @Override
    protected Stage newOperatorStage(String name, @Nullable ErrorPolicy policy) {
      return new Stage(metrics.stage(StageKind.OPERATOR, name), ErrorPolicy.FAIL, this);
    }

    @Override
    protected DeliveryState delivery() {
      return delivery;
    }

    @Override
    protected int payloadIndex() {
      return payload;
    }

    @Override
    protected long bufferLimitBytes() {
      return bufferLimitBytes;
    }

    @Override
    protected boolean defer(DeferredRecord record) {
      return deferred.add(record);
    }

    @Override
    protected void sendToError(Stage stage, Object current, WeirException failure) {
      throw failure;
    }

    @Override
    public String pipeline() {
      return "test";
    }

    @Override
    public int worker() {
      return 0;
    }

    @Override
    public Metrics metrics() {
      return metrics;
    }

    @Override
    public Meta meta() {
      return new FakeSource.Message(FakeSource.LANE, payload, null, null);
    }
  }
}
