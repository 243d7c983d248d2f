package dev.weir.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.api.chain.Collector;
import dev.weir.api.chain.Emitter;
import dev.weir.api.chain.StageLifecycle;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.report.StageCounts;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Meta;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class ChainDriverTest {

  @Test
  @Tag("no-silent-drop")
  void everyRecordIsCountedAtEveryStage() {
    ChainDriver<String, Integer> driver =
        new ChainDriver<>(
            (lines, _) ->
                lines
                    .<String>flatMap(
                        (line, out) -> line.chars().forEach(c -> out.emit(Character.toString(c))))
                    .named("split")
                    .filter(text -> !text.equals("0"))
                    .tryMap(Integer::parseInt, ErrorPolicy.TO_ERROR)
                    .named("parse")
                    .tryMap(number -> 6 / (number - 3), ErrorPolicy.SKIP)
                    .map(Math::abs));

    driver.push("10x").push("34");

    assertThat(driver.output()).containsExactly(3, 6);
    assertThat(driver.counts())
        .containsExactly(
            Map.entry("split", new StageCounts(2, 0, 0, 0, 5)),
            Map.entry("filter-2", new StageCounts(4, 1, 0, 0, 0)),
            Map.entry("parse", new StageCounts(3, 0, 0, 1, 0)),
            Map.entry("try-map-4", new StageCounts(2, 0, 1, 0, 0)),
            Map.entry("map-5", new StageCounts(2, 0, 0, 0, 0)));
    assertThat(driver.failures())
        .singleElement()
        .satisfies(failure -> assertThat(failure.record()).isEqualTo("x"));
  }

  @Test
  @Tag("safe-output")
  void tryMapFailsByDefaultAndKeepsTheRecordOutOfTheMessage() {
    ChainDriver<String, Integer> driver =
        new ChainDriver<>((texts, _) -> texts.tryMap(Integer::parseInt));

    assertThatThrownBy(() -> driver.push("card 4111"))
        .hasMessageContainingAll("record.check.failed", "try-map-1")
        .hasMessageNotContaining("4111");
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void retryableFailureInTryMapMakesNoErrorRecord() {
    ChainDriver<String, String> driver =
        new ChainDriver<>(
            (texts, _) ->
                texts.tryMap(
                    _ -> {
                      throw Errors.CONNECTION_FAILED.because("the lookup service is down");
                    },
                    ErrorPolicy.TO_ERROR));

    assertThatThrownBy(() -> driver.push("a")).hasMessageContaining("transport.connection.failed");
    assertThat(driver.failures()).isEmpty();
  }

  @Test
  void bugIsBlamedOnItsOwnStageEvenIfAnEarlierOneSwallowsIt() {
    ChainDriver<Integer, Integer> driver =
        new ChainDriver<>(
            (numbers, _) ->
                numbers
                    .<Integer>flatMap(
                        (number, out) -> {
                          var _ = catchThrowable(() -> out.emit(number));
                        })
                    .map(number -> 1 / number)
                    .named("invert"));

    assertThatThrownBy(() -> driver.push(0))
        .hasMessageContainingAll("core.internal.failure", "invert");
  }

  @Test
  void nullIsNoRecord() {
    ChainDriver<String, String> driver = new ChainDriver<>((texts, _) -> texts.map(_ -> null));

    assertThatThrownBy(() -> driver.push("a")).hasMessageContaining("core.internal.failure");
  }

  @Test
  void twoStagesCannotShareAName() {
    assertThatThrownBy(
            () ->
                new ChainDriver<String, String>(
                    (texts, _) -> texts.map(String::trim).named("a").map(String::strip).named("a")))
        .hasMessageContaining("two stages are named a");
  }

  @Test
  void stagesThatHoldRecordsSeeFlushAndDrainInOrder() {
    ChainDriver<Integer, Integer> driver =
        new ChainDriver<>(
            (numbers, _) -> numbers.<Integer>through(Sum::new).<Integer>through(Sum::new));

    assertThat(driver.push(1).push(2).output()).isEmpty();
    assertThat(driver.flush().output()).containsExactly(3);
    assertThat(driver.drain().output()).containsExactly(3, -1, -1);
  }

  @Test
  void contextGivesTheCurrentRecordsMeta() {
    ChainDriver<String, Long> driver =
        new ChainDriver<>((texts, context) -> texts.map(_ -> context.meta().offset()));

    assertThat(driver.push("a").push("b").output()).containsExactly(0L, 1L);
  }

  @Test
  void stagesAllocateNothingPerRecord() {
    long[] seen = new long[1];
    ChainDriver<String, String> driver =
        new ChainDriver<>(
            (texts, _) ->
                texts
                    .map(text -> text)
                    .filter(text -> !text.isEmpty())
                    .inspect(_ -> {})
                    .tryMap(text -> text)
                    .<String>flatMap((text, out) -> out.emit(text)),
            _ -> seen[0]++);
    Meta meta = new Position(new Lane("test", ""), 0);
    var threads =
        (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
    driver.push("a", meta);

    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < 100_000; i++) {
      driver.push("a", meta);
    }

    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(100_000);
    assertThat(seen[0]).isEqualTo(100_001);
  }

  private record Position(Lane lane, long offset) implements Meta {}

  /** Emits a sum at each flush, and -1 when it is drained. */
  private static final class Sum implements Collector<Integer>, StageLifecycle {
    private final Emitter<Integer> out;
    private int sum;

    Sum(Emitter<Integer> out) {
      this.out = out;
    }

    @Override
    public void collect(Integer number) {
      sum += number;
    }

    @Override
    public void flush() {
      if (sum != 0) {
        out.emit(sum);
        sum = 0;
      }
    }

    @Override
    public void drain() {
      out.emit(-1);
    }
  }
}
