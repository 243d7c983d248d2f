package dev.weir.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenSink;
import dev.weir.testservers.ClickHouseServer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.logging.Logger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a real server refuses, and what the sink makes of it. */
final class RefusalsIT {
  private static final List<Row> ROWS = rows(1, 2, 3, 4);

  @Test
  @Tag("one-bad-row")
  @Tag("safe-output")
  void aViolatedConstraintWritesNothingEvenAcrossPartitions() {
    TestTable table =
        create(
            "id Int8, s String, CONSTRAINT c CHECK s = ''",
            "MergeTree PARTITION BY id ORDER BY ()");
    String words = "private while pushing to view";
    try (DrivenSink<Row> sink = table.open(Row.class)) {
      Block block = sink.seal(List.of(Row.of("id", 1L), Row.of("id", 2L, "s", words)));
      assertThat(((WriteResult.RowsAtFault) sink.write(block)).rows()).containsOnlyKeys(1);
      WeirException cause =
          ((WriteResult.SomeRowRejected) sink.write(block.slice(new int[] {1}))).cause();

      assertThat(cause.field(ErrorField.SERVER_CODE)).isEqualTo("469");
      assertThat(cause.field(ErrorField.MESSAGE)).contains(words);
      assertThat(cause.render(true)).doesNotContain("private");
    }
    assertThat(table.count()).isZero();
  }

  @Test
  @Tag("one-bad-row")
  void aRowThatAnExpressionOrATypedPathRefusesGoesAlone() {
    TestTable table =
        TestTable.create("id Int8, r Int8 MATERIALIZED intDiv(1, id), j JSON(n UInt8)");
    List<Row> rows =
        List.of(Row.of("id", 0L), Row.of("id", 1L), Row.of("id", 2L, "j", Row.of("n", 300L)));
    try (DrivenSink<Row> sink = table.open(Row.class)) {
      assertThat(sink.deliver(rows)).containsOnlyKeys(0, 2);
    }
    assertThat(table.select("id")).containsExactly("1");
  }

  @Test
  @Tag("one-bad-row")
  void aViewThatFailsStopsThePipeline() {
    TestTable table = TestTable.create("id Int8");
    addView(table, "throwIf(id = 3)", "Memory");
    try (DrivenSink<Row> sink = table.open(Row.class)) {
      WeirException failure = failureOf(sink, ROWS);

      assertThat(failure.descriptor()).isEqualTo(ClickHouseErrors.VIEW_FAILED);
      assertThat(failure.failureClass()).isEqualTo(FailureClass.FATAL);
    }
  }

  @Test
  void aBlockTooLargeForAViewIsNotSplit() {
    TestTable table = TestTable.create("id Int8");
    addView(table, "id", "MergeTree PARTITION BY x ORDER BY ()");
    try (DrivenSink<Row> sink =
        TestTable.open(
            table.settings().setting("max_partitions_per_insert_block", "2"), Row.class)) {
      assertThat(failureOf(sink, ROWS).descriptor()).isEqualTo(ClickHouseErrors.VIEW_FAILED);
    }
  }

  @Test
  @Tag("at-least-once")
  void aResendIsStoredOnceInViewsToo() {
    TestTable table = TestTable.create("id Int8");
    String view = addView(table, "count()", TestTable.DEDUPLICATING);
    String token = UUID.randomUUID().toString();
    try (DrivenSink<Row> sink = table.open(Row.class)) {
      Block block = sink.seal(ROWS);
      sink.write(block, token);
      sink.write(block, token);
      sink.write(sink.seal(rows(5, 6, 7, 8)));
    }
    assertThat(table.query("SELECT groupArray(x) FROM " + view)).isEqualTo("[4,4]");
  }

  @Test
  @Tag("no-silent-drop")
  void twoViewsIntoOneTableBothStoreTheirRows() {
    TestTable table = TestTable.create("id Int8");
    TestTable target = TestTable.create("id Int8");
    for (String view : List.of("_a", "_b")) {
      table.query(
          "CREATE MATERIALIZED VIEW %s TO %s AS SELECT id FROM $t"
              .formatted(table.name() + view, target.name()));
    }

    try (DrivenSink<Row> sink = table.open(Row.class)) {
      sink.deliver(rows(1));
    }

    assertThat(target.select("id")).containsExactly("1", "1");
  }

  @Test
  @Tag("at-least-once")
  void aTableThatAsksForAsynchronousInsertsIsWrittenSynchronously() {
    TestTable table =
        create(
            """
            id Int8, CONSTRAINT c CHECK id != 3, seen String MATERIALIZED concat(
              getSetting('wait_for_async_insert'), ' ', getSetting('async_insert_max_data_size'))
            """,
            "MergeTree ORDER BY () SETTINGS async_insert = 1");

    try (DrivenSink<Row> sink =
        TestTable.open(table.settings().setting("wait_for_async_insert", "1"), Row.class)) {
      assertThat(sink.deliver(rows(1, 3))).containsOnlyKeys(1);
    }

    assertThat(table.select("id, seen")).containsExactly("1\ttrue 1");
  }

  @Test
  void theTokenAloneDecidesWhatIsADuplicate() {
    TestTable table = TestTable.create("id Int8");
    String token = UUID.randomUUID().toString();
    try (DrivenSink<Row> sink = table.open(Row.class)) {
      sink.write(sink.seal(rows(1)), token);

      assertThat(sink.write(sink.seal(rows(2)), token)).isEqualTo(WriteResult.WRITTEN);
    }
    assertThat(table.select("id")).containsExactly("1");
  }

  @Test
  void aTableWhereTokensDoNothingIsWarnedOfOnce() {
    TestTable plain = create("id Int8", "MergeTree ORDER BY ()");
    List<Object> warned = new ArrayList<>();
    Logger logger = Logger.getLogger(ClickHouseSink.class.getName());
    logger.setFilter(entry -> !warned.add(entry.getParameters()[0]));
    try (DrivenSink<Row> first = plain.open(Row.class);
        DrivenSink<Row> second = TestTable.create("id Int8").open(Row.class)) {
      first.refresh();
      second.refresh();
    } finally {
      logger.setFilter(null);
    }
    assertThat(warned).containsExactly(plain.name());
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void tooManyPartitionsSplitTheBlockAndTooManyPartsBackOff() {
    TestTable table = create("id Int8", "MergeTree PARTITION BY id ORDER BY ()");
    try (DrivenSink<Row> sink =
        TestTable.open(
            table.settings().setting("max_partitions_per_insert_block", "2"), Row.class)) {
      assertThat(sink.write(sink.seal(ROWS))).isInstanceOf(WriteResult.Split.class);
      assertThat(sink.deliver(ROWS)).isEmpty();
      table.query("ALTER TABLE $t MODIFY SETTING max_parts_in_total = 1");

      WeirException failure = failureOf(sink, rows(1, 1));
      assertThat(failure.descriptor()).isEqualTo(Errors.QUEUE_SATURATED);
      assertThat(failure.field(ErrorField.SERVER_CODE)).isEqualTo("252");
    }
    assertThat(table.count()).isEqualTo(4);
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void aBlockPastTheMemoryLimitIsSplitButOneRowIsNotBad() {
    TestTable table =
        TestTable.create("id Int8, s String MATERIALIZED repeat(repeat('x', 1000000), id * 50)");
    try (DrivenSink<Row> sink =
        TestTable.open(table.settings().setting("max_memory_usage", "30000000"), Row.class)) {
      assertThat(sink.write(sink.seal(rows(1, 1)))).isInstanceOf(WriteResult.Split.class);
      assertThat(failureOf(sink, rows(1)).descriptor()).isEqualTo(Errors.QUEUE_SATURATED);
    }
  }

  @ParameterizedTest
  @Tag("exact-values")
  @ValueSource(
      strings = {"MODIFY COLUMN n UInt8", "DROP COLUMN n", "MODIFY COLUMN n Int64 MATERIALIZED 1"})
  void aBlockForAnOlderTableIsNeitherCastNorCut(String change) {
    TestTable table = TestTable.create("id Int8, n Int64");
    try (DrivenSink<Row> sink = table.open(Row.class);
        SinkConnection<NativeBlock> connection = TestTable.connect(table.settings())) {
      Table<NativeBlock> before = connection.describe();
      assertThat(connection.describe()).isEqualTo(before);
      table.query("ALTER TABLE $t " + change);

      assertThat(sink.write(sink.seal(List.of(Row.of("id", 1L, "n", 300L), Row.of("id", 2L)))))
          .isInstanceOf(WriteResult.TableChanged.class);
      assertThat(connection.describe()).isNotEqualTo(before);
    }
    assertThat(table.count()).isZero();
  }

  @ParameterizedTest
  @Tag("exact-values")
  @ValueSource(booleans = {false, true})
  void aNullForAColumnThatIsNoLongerNullableIsNotStoredAsItsDefault(boolean asksForADefault) {
    TestTable table = TestTable.create("id Int8 DEFAULT 9, n Nullable(Int8)");
    Row other = asksForADefault ? Row.of("n", 1L) : Row.of("id", 2L, "n", 1L);
    try (DrivenSink<Row> sink = table.open(Row.class)) {
      table.query("ALTER TABLE $t MODIFY COLUMN n Int8 DEFAULT 0");

      assertThat(sink.write(sink.seal(List.of(Row.of("id", 1L, "n", null), other))))
          .isInstanceOf(WriteResult.TableChanged.class);
    }
    assertThat(table.count()).isZero();
  }

  @Test
  void aColumnAddedWhileRunningIsFilledAfterARefresh() {
    TestTable table = TestTable.create("id Int8");
    try (DrivenSink<Row> sink = table.open(Row.class)) {
      table.query("ALTER TABLE $t ADD COLUMN c String DEFAULT 'old'");
      sink.deliver(rows(1));
      sink.refresh();
      sink.deliver(List.of(Row.of("id", 2L, "c", "new")));
    }
    assertThat(table.select("c")).containsExactly("old", "new");
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void aMissingTableIsSaidSoHoweverLargeTheInsert() {
    TestTable table = TestTable.create("s String");
    byte[] noise = new byte[100_000];
    new Random(1).nextBytes(noise);
    List<Row> rows = Collections.nCopies(100, Row.of("s", HexFormat.of().formatHex(noise)));
    try (DrivenSink<Row> sink = table.open(Row.class)) {
      table.query("DROP TABLE $t");

      assertThat(failureOf(sink, rows).descriptor()).isEqualTo(Errors.NOT_FOUND);
    }
    assertThatThrownBy(() -> table.open(Row.class))
        .hasMessageContainingAll("route.topic.not_found", table.name());
  }

  @ParameterizedTest
  @Tag("outage-is-not-bad-data")
  @CsvSource({"no_such_setting, 1", "max_threads, many"})
  void aWrongSettingIsRefusedAtStart(String name, String value) {
    TestTable table = TestTable.create("id Int8");

    assertThatThrownBy(() -> TestTable.open(table.settings().setting(name, value), Row.class))
        .hasMessageContaining("core.configuration.invalid");
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void anUnknownCodeBlamesNoRowAndHidesTheServersWords() {
    TestTable table = TestTable.create("s String, m UInt8 MATERIALIZED match('', s)");
    try (DrivenSink<Row> sink = table.open(Row.class)) {
      assertThatThrownBy(() -> sink.deliver(List.of(Row.of("s", "(private"))))
          .hasMessageContainingAll("transport.response.unrecognised", "server_code: 427")
          .hasMessageNotContaining("private");
    }
  }

  @Test
  void theServerKnowsEveryPinnedSettingAndRunsTheInsertWithThem() {
    TestTable table =
        TestTable.create(
            """
            id Int8, seen String MATERIALIZED concat(getSetting('async_insert'), ' ',
              getSetting('input_format_skip_unknown_fields'), ' ', getSetting('max_threads'))
            """);
    try (DrivenSink<Row> sink =
        TestTable.open(table.settings().setting("max_threads", "7"), Row.class)) {
      sink.deliver(rows(1));
    }
    String query = PinnedSettings.supportQuery();

    assertThat(table.select("seen")).containsExactly("false false 7");
    assertThat(table.query(query).lines()).hasSameSizeAs(query.split(",", -1));
  }

  private static TestTable create(String columns, String engine) {
    return TestTable.create(ClickHouseServer.shared(), columns, engine);
  }

  private static String addView(TestTable table, String expression, String engine) {
    String view = table.name() + "_view";
    table.query(
        "CREATE MATERIALIZED VIEW %s ENGINE = %s AS SELECT %s AS x FROM $t"
            .formatted(view, engine, expression));
    return view;
  }

  private static WeirException failureOf(DrivenSink<Row> sink, List<Row> rows) {
    return catchThrowableOfType(WeirException.class, () -> sink.write(sink.seal(rows)));
  }

  private static List<Row> rows(long... ids) {
    return LongStream.of(ids).mapToObj(id -> Row.of("id", id)).toList();
  }
}
