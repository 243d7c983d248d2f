package dev.weir.engine;

import static dev.weir.engine.FakeSource.LANE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Status;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.engine.plan.Mode;
import java.lang.StackWalker.Option;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The flow of a plain stream, from fetch to commit. */
final class EngineTest {
  private final FakeRun run = new FakeRun();
  private final FakeSource source = new FakeSource();

  @Test
  void offsetIsCommittedOnlyAfterTheSinkHasWritten() {
    source.add(FakeSource.batch(LANE, 0, List.of("a", "b")));
    // A commit is then due at every step, also at those before the write.
    run.checkpoint = run.checkpoint.withInterval(Duration.ofMillis(1));
    List<Long> committedBeforeWrite = new ArrayList<>();
    run.sink.answer(
        _ -> {
          committedBeforeWrite.addAll(source.commits());
          return WriteResult.WRITTEN;
        });

    ExitReport report = run.run(Mode.RUN, source, (rows, _) -> rows);

    assertThat(report.status()).isEqualTo(Status.FINISHED);
    assertThat(run.sink.stored("text")).containsExactly("a", "b");
    assertThat(committedBeforeWrite).isEmpty();
    assertThat(source.commits()).containsExactly(2L);
  }

  @Test
  void rejectedRowBecomesAnErrorRecordAndTheRestIsWritten() {
    source.add(FakeSource.batch(LANE, 0, List.of("a", "bad", "c")));
    run.sink.rejectTexts(Set.of("bad"));

    run.run(Mode.RUN, source, (rows, _) -> rows);

    assertThat(run.sink.stored("text")).containsExactly("a", "c");
    assertThat(run.errors.stored())
        .map(row -> ErrorRows.fromRow(row).position().offset())
        .containsExactly(1L);
    assertThat(source.commits()).containsExactly(3L);
  }

  @Test
  void bugInAStageFailsTheRunAndCommitsOnlyWhatCameBefore() {
    source.add(FakeSource.batch(LANE, 0, List.of("1", "x", "3")));

    ExitReport report =
        run.run(
            Mode.RUN,
            source,
            (rows, _) -> rows.filter(row -> Long.parseLong(FakeRun.textOf(row)) > 0));

    assertThat(report.status()).isEqualTo(Status.FAILED);
    assertThat(run.sink.stored("text")).containsExactly("1");
    assertThat(source.commits()).containsExactly(1L);
  }

  @Test
  void batchLimitsOfTheTuningReplaceThoseOfTheSink() {
    source.add(FakeSource.batch(LANE, 0, 5));
    run.batching = Map.of("sink", new Batching(2, 1 << 20, Duration.ofSeconds(1)));

    run.run(Mode.RUN, source, (rows, _) -> rows);

    assertThat(run.sink.calls()).map(call -> call.rows().size()).containsExactly(2, 2, 1);
  }

  @Test
  void eachStageRunsItsOwnCopyOfItsOperator() {
    source.add(FakeSource.batch(LANE, 0, 1));
    StackWalker stack =
        StackWalker.getInstance(Set.of(Option.SHOW_HIDDEN_FRAMES, Option.RETAIN_CLASS_REFERENCE));
    Set<Class<?>> callers = new HashSet<>();
    Consumer<Row> noteCallers = _ -> stack.forEach(frame -> callers.add(frame.getDeclaringClass()));

    run.run(
        Mode.RUN,
        source,
        (rows, _) -> rows.filter(_ -> true).filter(_ -> true).inspect(noteCallers));

    assertThat(callers).filteredOn(type -> type.getName().contains("OfFilter")).hasSize(2);
  }
}
