package dev.weir.steps;

import static dev.weir.api.source.Change.Operation.DELETE;
import static dev.weir.api.source.Change.Operation.INSERT;
import static dev.weir.api.source.Change.Operation.SNAPSHOT;
import static dev.weir.api.source.Change.Operation.TRUNCATE;
import static dev.weir.api.source.Change.Operation.UPDATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ExitReport;
import dev.weir.api.source.Change;
import dev.weir.api.source.Change.Operation;
import dev.weir.api.type.Row;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What steps and conditions do with the changes of a table. */
final class ChangesTest extends StepsFixture {
  private static final String NO_STEPS = "- filter: 'true'";

  private final MirrorSink mirror = new MirrorSink("id");
  private final MirrorSink other = new MirrorSink("id");
  private String table = "orders";
  private long version;

  @BeforeEach
  void offerMirrors() {
    rig.others.put("mirror", mirror);
    rig.others.put("other", other);
    rest = "sink: { scripted: { id: mirror } }";
  }

  @Test
  void aDeleteNeedsNoneOfTheFieldsThatStepsAskFor() {
    change(SNAPSHOT, 1, "'n': 1");
    change(INSERT, 2, "'n': 2");
    change(DELETE, 1, null);
    assertThat(mirrored("- { required: [n], check: n > 0 }\n- filter: n < 5\n- set: { n: n * 2 }"))
        .containsExactly("{id=2, n=4}");
    assertThat(errors()).isEmpty();
  }

  @Test
  void anUpdatedRowLeavesAndRejoinsWithTheFilter() {
    change(INSERT, 1, "'n': 1");
    change(INSERT, 2, "'n': 1");
    change(UPDATE, 1, "'n': 9");
    change(UPDATE, 2, "'n': 9");
    change(UPDATE, 2, "'n': 3");
    assertThat(mirrored("- filter: n < 5")).containsExactly("{id=2, n=3}");
  }

  @Test
  void anUpdateThatFailsLeavesTheOlderVersion() {
    change(INSERT, 1, "'n': 1");
    change(UPDATE, 1, "'n': -1");
    change(UPDATE, 1, "broken");
    assertThat(mirrored("- { name: positive, check: n > 0 }")).containsExactly("{id=1, n=1}");
    assertThat(errors()).extracting(ErrorRecord::stage).containsExactly("positive", "decode");
  }

  @Test
  void aDeleteFollowsARenamedAndCastKey() {
    MirrorSink renamed = new MirrorSink("code");
    rig.others.put("mirror", renamed);
    change(INSERT, 1, "'n': 1");
    change(INSERT, 2, "'n': 2");
    change(DELETE, 1, null);
    assertThat(runToEnd("- rename: { id: code }\n- cast: { code: text }").failure()).isNull();
    assertThat(renamed.rows()).containsExactly("{code=2, n=2}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "- set: { id: id + 1 }   | dropped or changed a field of the key",
        "- drop: [id]            | dropped or changed a field of the key",
        "- rename: { id: code }  | the sink's key is not the source's",
        "- explode: parts        | several rows of one",
        "- dedupe: { key: [id] } | would drop a row's later changes"
      })
  void stepsThatWouldLoseRowsOrDeletesStopThePipeline(String step, String reason) {
    change(INSERT, 1, "'parts': [1, 2]");
    assertThat(runToEnd(step).failure()).hasMessageContaining(reason);
    assertThat(rig.source.committed(0)).isZero();
  }

  @Test
  void shardsMustFollowTheKey() {
    mirror.shardBy = "n";
    change(INSERT, 1, "'n': 1");
    assertThat(runToEnd(NO_STEPS).failure()).hasMessageContaining("different shards");
  }

  @Test
  void deletesAndTruncatesReachOnlyTheirTablesSink() {
    rest =
        """
        sinks:
          a: { when: "n > 0 && meta.table == 'orders'", scripted: { id: mirror } }
          b: { when: "meta.table == 'users'", scripted: { id: other } }""";
    change(INSERT, 1, "'n': 1");
    change(INSERT, 2, "'n': 2");
    change(DELETE, 2, null);
    table = "users";
    change(INSERT, 1, "'name': 'a'");
    change(UPDATE, 1, "'name': 'b'");
    change(DELETE, 1, null);
    change(INSERT, 2, "'name': 'c'");
    change(INSERT, 3, "'name': 'd'");
    change(TRUNCATE, 0, null);
    change(INSERT, 4, "'name': 'e'");
    assertThat(mirrored(NO_STEPS)).containsExactly("{id=1, n=1}");
    assertThat(other.rows()).containsExactly("{id=4, name=e}");
  }

  @Test
  void anUpdatedRowMovesBetweenSinks() {
    rest =
        """
        sinks:
          a: { when: n < 5, scripted: { id: mirror } }
          b: { when: n >= 5, scripted: { id: other } }""";
    change(INSERT, 1, "'n': 1");
    change(UPDATE, 1, "'n': 7");
    assertThat(mirrored(NO_STEPS)).isEmpty();
    assertThat(other.rows()).containsExactly("{id=1, n=7}");
  }

  @Test
  void twoTablesCannotShareOneKeyedSink() {
    change(INSERT, 1, "'n': 1");
    table = "users";
    change(DELETE, 1, null);
    assertThat(runToEnd(NO_STEPS).failure()).hasMessageContaining("would undo each other");
    assertThat(mirror.rows()).isEmpty();
  }

  @Test
  @Tag("no-silent-drop")
  void aTableThatAFilterKeepsFromEverySinkIsRefused() {
    change(INSERT, 1, "'n': 1");
    table = "users";
    change(INSERT, 1, "'name': 'a'");
    assertThat(runToEnd("- filter: meta.table != 'users'").failure())
        .hasMessageContainingAll("goes to no sink", "users");
    assertThat(rig.source.committed(0)).isZero();
  }

  @Test
  void aConditionThatNamesNoTableIsRefused() {
    change(INSERT, 1, "'n': 1");
    assertThat(runToEnd("- filter: meta.table == 'public.orders'").failure())
        .hasMessageContaining("meta.table is one of: orders");
  }

  @Test
  void anArchiveCanIgnoreRemovals() {
    change(INSERT, 1, "'n': 1");
    change(UPDATE, 1, "'n': 9");
    change(DELETE, 1, null);
    change(TRUNCATE, 0, null);
    assertThat(mirrored("- filter: \"!(meta.operation in ['delete', 'truncate']) && n < 5\""))
        .containsExactly("{id=1, n=1}");
  }

  @Test
  @Tag("one-bad-row")
  void orderHoldsThroughLostRepliesAndTheSearchForABadRow() {
    mirror.repliesToLose.set(2);
    for (int n = 0; n < 60; n++) {
      change(n % 7 == 3 ? DELETE : UPDATE, n % 4, n == 57 ? "'bad': 1" : "'n': " + n);
    }
    assertThat(mirrored(NO_STEPS)).containsExactly("{id=0, n=56}", "{id=1, n=53}", "{id=2, n=58}");
    assertThat(errors()).hasSize(1);
  }

  @Test
  @Tag("no-silent-drop")
  void aSinkThatCannotApplyChangesLogsThem() {
    rest = "sink: { scripted: {} }";
    change(INSERT, 1, "'n': 1");
    change(DELETE, 1, null);
    change(TRUNCATE, 0, null);
    rig.source.end();
    String prefix = "{change_operation=%s, change_table=orders, change_version=%d";
    assertThat(output("- rename: { id: code }\n- set: { n: meta.row_key.id + meta.version }"))
        .containsExactly(
            prefix.formatted("insert", 1) + ", code=1, n=2}",
            prefix.formatted("delete", 2) + ", code=1}",
            prefix.formatted("truncate", 3) + "}");
  }

  @Test
  void aPreviewShowsTheRowsAlone() {
    change(DELETE, 2, null);
    change(INSERT, 1, "'n': 1");
    rig.source.end();
    Preview preview = load("- rename: { id: code }").preview(10, Duration.ofSeconds(30));
    assertThat(preview.failure()).isNull();
    assertThat(preview.stages().getLast().records()).containsExactly(Row.of("code", 1L, "n", 1L));
  }

  private void change(Operation operation, long id, String fields) {
    Row key = operation == TRUNCATE ? Row.of() : Row.of("id", id);
    String row = operation.hasRow() ? json("{'id': " + id + ", " + fields + "}").getFirst() : null;
    rig.source.addChange(new Change(operation, table, key, ++version), row);
  }

  private ExitReport runToEnd(String steps) {
    rig.source.end();
    return run(steps);
  }

  private List<String> mirrored(String steps) {
    assertThat(runToEnd(steps).failure()).isNull();
    return mirror.rows();
  }
}
