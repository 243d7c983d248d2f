package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.sink.Batching;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

final class BatchTest extends PipelineFixture {
  private static final Batching TWO_ROWS = new Batching(2, 1 << 20, Duration.ofHours(1));
  private static final Batching ALL_ROWS = new Batching(100, 1 << 20, Duration.ofHours(1));

  private final ScriptedSink other = new ScriptedSink().batching(ALL_ROWS);

  @Test
  void batchOverridesOnlyTheSinkThatWasAddedLast() {
    finish(
        pipeline(itemSource(6), Item.class)
            .to("first", other, Item.class, null)
            .to("second", sink.batching(ALL_ROWS), Item.class, null)
            .batch(TWO_ROWS));

    assertThat(other.calls()).hasSize(1);
    assertThat(sink.calls()).hasSize(3);
  }

  @Test
  void batchAppliesToTheErrorDestination() {
    MemorySource bad = new MemorySource(1).add(0, List.of("a", "b", "c", "d")).end();

    finish(itemsToSink(bad).errorsTo(other).batch(TWO_ROWS));

    assertThat(other.calls()).hasSize(2);
  }

  @Test
  void batchBeforeAnySinkIsRefused() {
    assertThatThrownBy(() -> pipeline(itemSource(1), Item.class).batch(TWO_ROWS))
        .hasMessageContaining("must follow the sink");
  }
}
