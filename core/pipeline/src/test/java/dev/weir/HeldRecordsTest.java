package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.ChainFactory;
import dev.weir.api.chain.Collector;
import dev.weir.api.chain.Emitter;
import dev.weir.api.chain.StageLifecycle;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Status;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.SinkScript;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Stages of the user's own that hold records back. */
@Tag("at-least-once")
final class HeldRecordsTest extends PipelineFixture {
  private final AtomicBoolean hasFailed = new AtomicBoolean();

  @Test
  void outageUpstreamLeavesTheCountWhole() {
    MemorySource source = itemSource(100).batchSize(10);

    ExitReport report =
        finish(run(source, (items, _) -> items.tryMap(downOnceAt(50)).through(Count::new)));

    assertThat(report.exitCode()).isZero();
    assertThat(sink.column("id")).containsExactly(100L);
    assertThat(source.committed(0)).isEqualTo(100);
  }

  @Test
  void outageOnWhatIsDrainedHasItAllReadAgain() {
    MemorySource source = itemSource(600);

    ExitReport report =
        finish(run(source, (items, _) -> items.<Item>through(Count::new).tryMap(downOnceAt(600))));

    assertThat(report.exitCode()).isZero();
    assertThat(sink.column("id")).containsExactly(600L);
    assertThat(source.committed(0)).isEqualTo(600);
  }

  @Test
  void noLaneIsCommittedIfTheSinkRefusesWhatIsDrained() {
    MemorySource source = new MemorySource(2).add(0, items(0, 5)).add(1, items(5, 9)).end();
    sink.always(SinkScript.rejectRows(_ -> true));

    ExitReport report =
        finish(
            run(source, (items, _) -> items.through(Count::new))
                .defaultErrorPolicy(ErrorPolicy.FAIL));

    assertThat(report.status()).isEqualTo(Status.FAILED);
    assertThat(report.failure().field(ErrorField.OFFSET)).isNull();
    assertThat(List.of(source.committed(0), source.committed(1))).containsOnly(0L);
  }

  @Test
  void stageThatSaysWhenItIsEmptyIsCommittedUpToThere() {
    MemorySource source = new MemorySource(1).batchSize(2).add(0, items(0, 10));
    ChainFactory<Item, Item> fours =
        (items, _) ->
            items.through(
                out ->
                    new Count(out) {
                      @Override
                      public void flush() {
                        if (count == 4) {
                          drain();
                        }
                      }

                      @Override
                      public boolean isHolding() {
                        return count > 0;
                      }
                    });

    try (RunningPipeline running = run(source, fours).start()) {
      eventually(() -> source.committed(0) >= 8);
      assertThat(source.committed(0)).isEqualTo(8);
      running.stop();
    }

    assertThat(sink.column("id")).containsExactly(4L, 4L, 2L);
    assertThat(source.committed(0)).isEqualTo(10);
  }

  @Test
  void stageIsDrainedWhenTheSourceCannotGoOnWithoutACommit() {
    MemorySource source = itemSource(25).window(10);

    finish(run(source, (items, _) -> items.through(Count::new)));

    assertThat(sink.column("id")).containsExactly(10L, 10L, 5L);
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void outageInAFlushIsRetried() {
    ChainFactory<Item, Item> chain =
        (items, _) ->
            items.through(
                out ->
                    new Reverse(out) {
                      @Override
                      public void flush() {
                        goDownOnce();
                        super.flush();
                      }
                    });

    ExitReport report = finish(run(itemSource(3), chain));

    assertThat(report.exitCode()).isZero();
    assertThat(sink.column("id")).containsExactly(2L, 1L, 0L);
  }

  @Test
  void failureOfAHeldRecordNamesNoOtherRecordsOffset() {
    ExitReport report = finish(run(itemSource(10), refusingHeld(3, ErrorPolicy.FAIL)));

    assertThat(report.failure().descriptor()).isEqualTo(Errors.CHECK_FAILED);
    assertThat(report.failure().field(ErrorField.OFFSET)).isNull();
  }

  @Test
  void errorRecordOfAHeldRecordHasNoOtherRecordsPosition() {
    finish(run(itemSource(10), refusingHeld(3, ErrorPolicy.TO_ERROR)));

    assertThat(storedErrors())
        .singleElement()
        .satisfies(error -> assertThat(error.position().lane().stream()).isEqualTo("held"));
  }

  private Pipeline<Item> run(MemorySource source, ChainFactory<Item, Item> chain) {
    return pipeline(source, Item.class).chain(chain).to(sink, Item.class);
  }

  private static ChainFactory<Item, Item> refusingHeld(long id, ErrorPolicy policy) {
    return (items, _) ->
        items
            .<Item>through(Reverse::new)
            .tryMap(
                item -> {
                  if (item.id() == id) {
                    throw new IllegalArgumentException();
                  }
                  return item;
                },
                policy);
  }

  private Chain.Transform<Item, Item> downOnceAt(long id) {
    return item -> {
      if (item.id() == id) {
        goDownOnce();
      }
      return item;
    };
  }

  private void goDownOnce() {
    if (!hasFailed.getAndSet(true)) {
      throw Errors.CONNECTION_FAILED.because("down");
    }
  }

  /** Emits how many records it has had, when it is drained. */
  private static class Count implements Collector<Item>, StageLifecycle {
    private final Emitter<Item> out;
    long count;

    Count(Emitter<Item> out) {
      this.out = out;
    }

    @Override
    public void collect(Item item) {
      count++;
    }

    @Override
    public void drain() {
      if (count > 0) {
        out.emit(new Item(count));
        count = 0;
      }
    }
  }

  /** Emits each polled batch backwards. */
  private static class Reverse implements Collector<Item>, StageLifecycle {
    private final Emitter<Item> out;
    private final List<Item> held = new ArrayList<>();

    Reverse(Emitter<Item> out) {
      this.out = out;
    }

    @Override
    public void collect(Item item) {
      held.add(item);
    }

    @Override
    public void flush() {
      held.reversed().forEach(out::emit);
      held.clear();
    }
  }
}
