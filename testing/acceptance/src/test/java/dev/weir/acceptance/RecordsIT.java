package dev.weir.acceptance;

import static dev.weir.acceptance.AvroTopic.field;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.RunningPipeline;
import dev.weir.acceptance.AvroTopic.Version;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Status;
import dev.weir.api.source.Lane;
import dev.weir.api.type.Row;
import dev.weir.replay.ReplayErrors;
import dev.weir.replay.ReplayRequest;
import dev.weir.replay.StoredErrors;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Awkward values, records and schemas, all the way from Kafka to ClickHouse. */
final class RecordsIT {
  private static final String ID = field("id", "long");
  private static final String AT =
      field("at", "{'type': 'long', 'logicalType': 'timestamp-millis'}");

  @AutoClose private Scenario scenario;
  @AutoClose private AvroTopic topic;

  record Item(long id) {}

  record Visit(long id, Instant at) {}

  record Payment(long id, BigDecimal amount) {}

  record Note(long id, String note) {}

  @BeforeEach
  void createTopic(@TempDir Path directory) {
    scenario = new Scenario(directory);
    topic = new AvroTopic(scenario);
  }

  @ParameterizedTest
  @ValueSource(classes = {Visit.class, Row.class})
  @Tag("exact-values")
  void timestampMillisReachNanosecondsWhateverTheZone(Class<?> type) throws Exception {
    assertThat(ZoneId.systemDefault()).hasToString("Asia/Shanghai");
    scenario.createTable("id Int64, at DateTime64(9)");
    topic.send(topic.register(ID, AT).message(1L, 1_700_000_000_123L));

    assertFinished(scenario.copyToEnd(type), 1, 0);

    assertThat(scenario.query("SELECT toString(at, 'UTC') FROM $table"))
        .isEqualTo("2023-11-14 22:13:20.123000000");
  }

  @Test
  void messagesOfTwoSchemasAreReplayedAndReplacingARowNeedsConsent() throws Exception {
    scenario.query(
        "CREATE TABLE $table (id Int64, CONSTRAINT c CHECK id = 1) ENGINE = ReplacingMergeTree ORDER BY id");
    Version first = topic.register(ID);
    topic.send(first.message(1L));
    topic.send(first.message(2L));
    topic.send(
        topic.register("{'name': 'note', 'type': 'string', 'default': ''}", ID).message("n", 3L));
    assertFinished(scenario.copyToEnd(Item.class), 1, 2);
    scenario.query("ALTER TABLE $table DROP CONSTRAINT c");
    scenario.query("INSERT INTO $table VALUES (3)");

    try (StoredErrors errors =
        scenario.copy(scenario.source(), scenario.registry.url(), Item.class).storedErrors()) {
      assertThat(errors.replay(ReplayRequest.ALL).failure().descriptor())
          .isEqualTo(ReplayErrors.MAY_OVERWRITE);
      assertThat(scenario.query("SELECT count() FROM $table")).isEqualTo("2");
      assertThat(errors.replay(ReplayRequest.ALL.withDryRun(true)).warnings())
          .singleElement()
          .satisfies(warning -> assertThat(warning.records()).isEqualTo(1));
      assertThat(errors.replay(ReplayRequest.ALL.withOverwrite(true)).resolved()).isEqualTo(2);
    }
    assertThat(scenario.query("SELECT id FROM $table FINAL ORDER BY id")).isEqualTo("1\n2\n3");
  }

  @ParameterizedTest
  @ValueSource(classes = {Payment.class, Row.class})
  @Tag("exact-values")
  void decimalThatWouldBeRoundedIsKeptAsAnErrorRecord(Class<?> type) throws Exception {
    scenario.createTable("id Int64, amount Decimal(18, 2)");
    String decimal = "{'type': 'bytes', 'logicalType': 'decimal', 'precision': 18, 'scale': 4}";
    Version version = topic.register(ID, field("amount", decimal));
    byte[] inexact = version.message(2L, unscaled("12.3456"));
    byte[] key = {0, -1, 'k'};
    topic.send(version.message(1L, unscaled("12.3400")));
    topic.send(key, inexact, List.of(new RecordHeader("trace", "abc".getBytes(UTF_8))));

    assertFinished(scenario.copyToEnd(type), 1, 1);

    assertThat(scenario.query("SELECT * FROM $table")).isEqualTo("1\t12.34");
    assertThat(scenario.group.committed()).isEqualTo(2);
    ErrorRecord error = onlyErrorRecord("record.value.invalid", 1);
    assertThat(error.field()).isEqualTo("amount");
    assertThat(error.original().key()).isEqualTo(key);
    assertThat(error.original().value()).isEqualTo(inexact);
    assertThat(new Schema.Parser().parse(error.original().decoding().get("writer_schema")))
        .isEqualTo(version.schema());
    assertThat(error.headers())
        .map(header -> header.name() + "=" + new String(header.value(), UTF_8))
        .containsExactly("trace=abc");
  }

  @Test
  void columnAddedWhileRunningIsFilledWithNoRestart() throws Exception {
    scenario.createTable("id Int64");
    topic.send(topic.register(ID).message(1L));
    try (RunningPipeline running =
        scenario.copy(scenario.source(), scenario.registry.url(), Row.class).start()) {
      awaitOutcomes(running, 1);

      scenario.query("ALTER TABLE $table ADD COLUMN c String DEFAULT 'none'");
      topic.send(topic.register(ID, field("c", "string")).message(2L, "new"));
      awaitOutcomes(running, 2);
    }

    assertThat(scenario.query("SELECT * FROM $table ORDER BY id")).isEqualTo("1\tnone\n2\tnew");
    assertThat(scenario.errorRecords()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(classes = {Visit.class, Row.class})
  void typeMismatchIsReportedWithItsColumnBeforeAnyDataMoves(Class<?> type) throws Exception {
    scenario.createTable("id Int64, at UUID");
    topic.send(topic.register(ID, AT).message(1L, 0L));

    ExitReport report = scenario.copyToEnd(type);

    assertThat(report.status()).isEqualTo(Status.FAILED);
    assertThat(report.exitCode()).isEqualTo(78);
    assertThat(report.failure().render(false))
        .startsWith("ERROR core.schema.mismatch")
        .containsPattern("(?m)(column|field): at$");
    assertThat(report.counts().read()).isZero();
    assertThat(scenario.group.committed()).isZero();
    assertThat(scenario.query("SELECT count() FROM $table")).isEqualTo("0");
  }

  @Test
  @Tag("one-bad-row")
  void violatedCheckCostsOneRow() throws Exception {
    scenario.createTable("id Int64, CONSTRAINT lucky CHECK id != 13");
    Version version = sendItems(40);

    assertFinished(scenario.copyToEnd(Item.class), 39, 1);

    assertThat(scenario.query("SELECT count(), uniqExact(id), countIf(id = 13) FROM $table"))
        .isEqualTo("39\t39\t0");
    assertThat(onlyErrorRecord("record.sink.rejected", 13).original().value())
        .isEqualTo(version.message(13L));
    assertThat(scenario.group.committed()).isEqualTo(40);
  }

  @Test
  @Tag("one-bad-row")
  void failingViewStopsThePipelineWithNoSplitAndNoErrorRecord() throws Exception {
    scenario.createTable("id Int64");
    scenario.query(
        "CREATE MATERIALIZED VIEW $table_view ENGINE = Memory"
            + " AS SELECT throwIf(id = 13) AS unlucky FROM $table");
    sendItems(40);

    ExitReport report = scenario.copyToEnd(Item.class);

    assertThat(report.status()).isEqualTo(Status.FAILED);
    assertThat(report.failure().code()).isEqualTo("clickhouse.view.failed");
    assertThat(scenario.errorRecords()).isEmpty();
    assertThat(scenario.group.committed()).isLessThanOrEqualTo(13);
    assertThat(scenario.query("SELECT count() - uniqExact(id) FROM $table")).isEqualTo("0");
    scenario.query("DROP VIEW $table_view");
  }

  @ParameterizedTest(name = "at {0}")
  @ValueSource(strings = {"/subjects/", "/schemas/ids/"})
  @Tag("outage-is-not-bad-data")
  void registryAnswering503TwiceMakesNoErrorRecord(String path) throws Exception {
    scenario.createTable("id Int64");
    sendItems(3);
    // The latest version is fetched at start, so the messages' own must be an older one.
    topic.register(ID, field("later", "string"));

    try (FlakyProxy registry = new FlakyProxy(scenario.registry.url(), path)) {
      var pipeline = scenario.copy(scenario.source().untilEnd(), registry.url(), Item.class);
      assertFinished(scenario.runToEnd(pipeline), 3, 0);
      assertThat(registry.statuses()).startsWith(503, 503, 200);
    }

    assertThat(scenario.query("SELECT id FROM $table ORDER BY id")).isEqualTo("0\n1\n2");
  }

  @Test
  @Tag("no-silent-drop")
  void tombstoneIsCountedAndCommitted() throws Exception {
    scenario.createTable("id Int64");
    sendItems(1);
    topic.send("gone".getBytes(UTF_8), null, List.of());

    var pipeline = scenario.copy(scenario.source(), scenario.registry.url(), Item.class);
    try (RunningPipeline running = pipeline.listen(ProbeClient.HOST, 0).start()) {
      awaitOutcomes(running, 2);
      ProbeClient probes = new ProbeClient(running.address().orElseThrow().getPort());
      assertThat(probes.metric("etl_deser_records_dropped_total", "reason=\"tombstone\"")).isOne();
    }

    assertThat(scenario.query("SELECT id FROM $table")).isEqualTo("0");
    assertThat(scenario.errorRecords()).isEmpty();
    assertThat(scenario.group.committed()).isEqualTo(2);
  }

  @Test
  void twoWriterSchemasInOneTopicFillOneRecordType() throws Exception {
    scenario.createTable("id Int64, note String");
    String note = field("note", "string");
    Version older = topic.register(field("id", "int"), field("retired", "double"), note);
    Version newer = topic.register(note, ID);
    topic.send(older.message(1, 0.5, "one"));
    topic.send(newer.message("two", 1L << 40));
    topic.send(older.message(3, 1.5, "three"));

    assertFinished(scenario.copyToEnd(Note.class), 3, 0);

    assertThat(scenario.query("SELECT * FROM $table ORDER BY id"))
        .isEqualTo("1\tone\n3\tthree\n1099511627776\ttwo");
  }

  @Test
  @Tag("exact-values")
  void fieldThatOneWriterSchemaLacksTakesTheColumnsDefault() throws Exception {
    scenario.createTable("id Int64, note Nullable(String) DEFAULT 'none'");
    Version older = topic.register(ID);
    Version newer = topic.register(ID, field("note", "['null', 'string']"));
    topic.send(newer.message(1L, "one"));
    topic.send(older.message(2L));
    topic.send(newer.message(3L, null));

    assertFinished(scenario.copyToEnd(Row.class), 3, 0);

    assertThat(scenario.query("SELECT * FROM $table ORDER BY id"))
        .isEqualTo("1\tone\n2\tnone\n3\t\\N");
  }

  private Version sendItems(int count) throws Exception {
    Version version = topic.register(ID);
    for (long id = 0; id < count; id++) {
      topic.send(version.message(id));
    }
    return version;
  }

  private ErrorRecord onlyErrorRecord(String code, long offset) {
    List<ErrorRecord> errors = scenario.errorRecords();
    assertThat(errors).map(ErrorRecord::code).containsExactly(code);
    ErrorRecord error = errors.getFirst();
    assertThat(error.position().lane()).isEqualTo(new Lane(scenario.name, "0"));
    assertThat(error.position().offset()).isEqualTo(offset);
    return error;
  }

  private static void awaitOutcomes(RunningPipeline running, long records) {
    Waits.await(records + " records")
        .failFast(() -> assertThat(running.report()).isNotDone())
        .until(
            running::counts,
            counts -> counts.written() + counts.filtered() + counts.errors() == records);
  }

  private static void assertFinished(ExitReport report, long written, long errors) {
    assertThat(report.failure()).isNull();
    assertThat(report.status()).isEqualTo(Status.FINISHED);
    assertThat(report.counts().errors()).as("errors").isEqualTo(errors);
    assertThat(report.counts().written()).as("written").isEqualTo(written);
  }

  private static ByteBuffer unscaled(String decimal) {
    return ByteBuffer.wrap(new BigDecimal(decimal).unscaledValue().toByteArray());
  }
}
