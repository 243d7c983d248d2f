package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.chain.ChainFactory;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.report.ExitReport;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.SinkScript;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The limit on errors in a row, in a pipeline that drops most of its records on purpose. */
final class ErrorStreakTest extends PipelineFixture {
  @Test
  void filterDoesNotHideALaterStepThatFailsOnEveryRecord() {
    MemorySource source = itemSource(200).batchSize(7);

    ExitReport report =
        run(
            source,
            (items, _) ->
                items
                    .filter(item -> item.id() % 10 == 3)
                    .tryMap(item -> refuseIf(true, item), ErrorPolicy.TO_ERROR));

    assertThat(report.failure().descriptor()).isEqualTo(Errors.ERROR_LIMIT_EXCEEDED);
    assertThat(storedErrors()).hasSize(5);
    assertThat(source.committed(0)).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 200})
  void filterDoesNotHideASinkThatRejectsEveryRow(int batchSize) {
    sink.always(SinkScript.rejectRows(_ -> true));

    ExitReport report =
        run(
            itemSource(200).batchSize(batchSize),
            (items, _) -> items.filter(item -> item.id() % 10 == 3));

    assertThat(report.failure().descriptor()).isEqualTo(Errors.ERROR_LIMIT_EXCEEDED);
  }

  @Test
  void filteredPayloadsShowThatTheStagesBeforeTheFilterWork() {
    MemorySource source = new MemorySource(1).batchSize(2);
    for (int id = 0; id < 100; id += 5) {
      source.add(0, items(id, id + 5)).add(0, List.of("not json"));
    }

    ExitReport report =
        run(
            source.end(),
            (items, _) ->
                items
                    .tryMap(item -> refuseIf(item.id() % 5 == 0, item), ErrorPolicy.TO_ERROR)
                    .filter(item -> item.id() == 99));

    assertThat(report.exitCode()).isZero();
    assertThat(storedErrors()).hasSize(40);
  }

  private ExitReport run(MemorySource source, ChainFactory<Item, Item> chain) {
    return finish(
        pipeline(source, Item.class)
            .chain(chain)
            .to(sink, Item.class)
            .errorLimit(ErrorLimit.inARow(5))
            .checkpoint(CheckpointSettings.DEFAULT.withInterval(Duration.ofHours(1))));
  }

  private static Item refuseIf(boolean isBad, Item item) {
    if (isBad) {
      throw Errors.CHECK_FAILED.because("a test");
    }
    return item;
  }
}
