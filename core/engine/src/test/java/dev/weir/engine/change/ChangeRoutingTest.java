package dev.weir.engine.change;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.report.ExitReport;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.source.Change;
import dev.weir.api.source.Change.Operation;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.type.Row;
import dev.weir.engine.FakeRun;
import dev.weir.engine.FakeSource;
import dev.weir.engine.plan.Mode;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

final class ChangeRoutingTest {
  private final FakeRun run = new FakeRun();
  private final FakeSource source =
      new FakeSource() {
        @Override
        public boolean isChangeStream() {
          return true;
        }
      };
  private long offset;

  @Test
  void sinkWithNoKeyLogsEachChangeAndADeleteSkipsTheStages() {
    add(Operation.INSERT, "a");
    add(Operation.DELETE, "a");
    List<Row> seen = new ArrayList<>();

    run.run(Mode.RUN, source, (rows, _) -> rows.inspect(seen::add));

    assertThat(run.sink.stored("change_operation")).containsExactly("insert", "delete");
    assertThat(seen).hasSize(1);
  }

  @Test
  void updatedRowThatAFilterDropsIsDeletedFromAKeyedSink() {
    keySinkBy("text");
    add(Operation.UPDATE, "a");

    run.run(Mode.RUN, source, (rows, _) -> rows.filter(_ -> false));

    assertThat(run.sink.stored()).containsExactly(Row.of("deleted", 1L, "text", "a"));
  }

  @Test
  void truncateKeepsItsPlaceAmongTheRows() {
    keySinkBy("text");
    add(Operation.INSERT, "before");
    add(Operation.TRUNCATE, "");
    add(Operation.INSERT, "after");

    run.run(Mode.RUN, source, (rows, _) -> rows);

    assertThat(run.sink.stored("text")).containsExactly("after");
    assertThat(source.commits()).containsExactly(3L);
  }

  @Test
  void stepThatChangesTheKeyStopsTheRun() {
    keySinkBy("text");
    add(Operation.INSERT, "a");

    ExitReport report =
        run.run(Mode.RUN, source, (rows, _) -> rows.map(row -> row.with("text", "other")));

    assertThat(report.failure()).hasMessageContaining("deletes would miss the row");
    assertThat(run.sink.stored()).isEmpty();
  }

  @Test
  void dedupeIsRefused() {
    ExitReport report =
        run.run(Mode.RUN, source, (rows, _) -> rows.dedupe(FakeRun::textOf, 10, ErrorPolicy.FAIL));

    assertThat(report.failure()).hasMessageContaining("would drop a row's later changes");
  }

  private void keySinkBy(String column) {
    run.sink.applyChanges(new ChangeLayout.ByColumns(List.of(column), "deleted", null));
  }

  private void add(Operation operation, String text) {
    Row key = operation == Operation.TRUNCATE ? Row.of() : Row.of("text", text);
    Change change = new Change(operation, "orders", key, offset);
    Payload payload =
        new FakeSource.Message(FakeSource.LANE, offset, operation.hasRow() ? text : null, change);
    source.add(new PolledBatch(FakeSource.LANE, List.of(payload), ++offset, 0));
  }
}
