package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.factory.SinkFactory;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.testkit.DrivenSink;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class CreateTableTest {
  record Line(String item, int count) {}

  record Order(
      long orderId,
      @Nullable String postcode,
      BigDecimal amount,
      BigInteger serial,
      double weight,
      boolean paid,
      Instant placedAt,
      byte[] seal,
      List<Line> lines) {}

  private Database database;
  private JdbcSettings.Builder settings;

  @BeforeEach
  void createDatabase(@TempDir Path folder) {
    database = new Database(folder);
    settings = database.settings().createTable(true);
  }

  @Test
  @Tag("exact-values")
  void aRecordMakesATableThatHoldsItExactly() throws SQLException {
    Order order =
        new Order(
            7,
            "01234",
            new BigDecimal("12.30"),
            BigInteger.TEN.pow(20),
            Double.NaN,
            true,
            Instant.ofEpochSecond(1_700_000_000, 1),
            new byte[] {0, -1},
            List.of(new Line("é", 2)));
    for (int run = 0; run < 2; run++) {
      try (DrivenSink<Order> sink = database.open(settings.key("order_id"), Order.class)) {
        assertThat(sink.deliver(List.of(order))).isEmpty();
      }
    }

    assertThat(definition())
        .isEqualTo(
            """
            CREATE TABLE "t" ("orderId" INTEGER NOT NULL, "postcode" TEXT, "amount" TEXT, \
            "serial" TEXT, "weight" REAL, "paid" BOOLEAN, \
            "placedAt" TEXT, "seal" BLOB, "lines" TEXT, PRIMARY KEY ("orderId"))\
            """);
    assertThat(database.rows()).hasSize(1);
    assertThat(database.rows().getFirst().values())
        .containsExactly(
            7L,
            "01234",
            "12.30",
            "100000000000000000000",
            "NaN",
            1L,
            "2023-11-14T22:13:20.000000001Z",
            new byte[] {0, -1},
            "[{\"item\":\"é\",\"count\":2}]");
  }

  @Test
  void aLaterRunAddsItsNewFieldsWithTheirTypes() throws SQLException {
    database.execute("CREATE TABLE t (item); INSERT INTO t VALUES ('old')");
    try (DrivenSink<Line> sink = database.open(settings, Line.class)) {
      assertThat(sink.deliver(List.of(new Line("new", 2)))).isEmpty();
    }

    assertThat(definition()).isEqualTo("CREATE TABLE t (item, \"count\" INTEGER)");
    assertThat(database.column("count")).containsExactly(null, 2L);
  }

  @Test
  void aLaterFileAddsItsNewFields() throws SQLException {
    Type.Struct header = Type.Struct.of(Field.of("id", Type.INT64), Field.of("v", Type.ANY));
    Row later = Row.of("id", 1L, "v", true, "added", "x");
    try (SinkConnection<?> sink = Contexts.connect(settings, header, false)) {
      Binder.checkFit(
          Type.Struct.of(
              Field.of("id", Type.INT64), Field.of("v", Type.BOOL), Field.of("added", Type.TEXT)),
          sink.describe());
    }
    try (DrivenSink<Row> sink = database.open(settings, Row.class)) {
      assertThat(sink.deliver(List.of(later))).isEmpty();
    }

    assertThat(definition()).isEqualTo("CREATE TABLE \"t\" (\"id\" INTEGER, \"v\", \"added\")");
  }

  @Test
  void anOpenStructStartsWithItsKeyAndItsKnownFields() throws SQLException {
    Type.Struct known = new Type.Struct(List.of(Field.of("total", Type.FLOAT64).orNull()), true);
    Contexts.describe(settings.key("id"), known, false);

    assertThat(definition())
        .isEqualTo("CREATE TABLE \"t\" (\"id\" NOT NULL, \"total\" REAL, PRIMARY KEY (\"id\"))");
  }

  @Test
  void aCheckDescribesTheTableAndMakesNoFile() {
    Type.Struct header =
        Type.Struct.of(Field.of("id", Type.INT64).orNull(), Field.of("v", Type.TEXT).orNull());

    assertThat(Contexts.describe(settings.key("id"), header, true))
        .isEqualTo(Contexts.keyAndOptional(Type.INT64, Type.TEXT));
    assertThatThrownBy(() -> Contexts.describe(settings.key("typo"), header, true))
        .hasMessageContainingAll("core.configuration.invalid", "typo");
    assertThat(database.folder()).isEmptyDirectory();
  }

  @Test
  void aCheckLeavesAFileAsItIs() throws Exception {
    database.execute("CREATE TABLE t (id INTEGER PRIMARY KEY)");
    Path file = database.folder().resolve("test.db");
    byte[] before = Files.readAllBytes(file);
    Type.Struct header = Type.Struct.of(Field.of("id", Type.INT64), Field.of("v", Type.TEXT));
    settings.url(database.url() + "?journal_mode=WAL").key("id");

    assertThat(Contexts.describe(settings, header, true))
        .isEqualTo(Contexts.keyAndOptional(Type.INT64, Type.TEXT));
    assertThat(file).hasBinaryContent(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a b.db", "./a b.db?busy_timeout=5", "file:a%20b.db?mode=rwc"})
  void aRelativePathStartsAtThePipelinesFolder(String location) throws Exception {
    Path folder = Files.createDirectory(database.folder().resolve("50% ?#+"));
    SinkFactory<JdbcSettings> factory = new JdbcSinkFactory();
    Sink made =
        factory.create(settings.url("jdbc:sqlite:" + location).build(), Contexts.in(folder));
    try (DrivenSink<Line> sink = new DrivenSink<>(made, Line.class, folder)) {
      assertThat(sink.deliver(List.of(new Line("a", 1)))).isEmpty();
    }

    assertThat(folder.resolve("a b.db")).isNotEmptyFile();
    assertThat(ServiceLoader.load(SinkFactory.class)).anyMatch(each -> each.name().equals("jdbc"));
  }

  private Object definition() throws SQLException {
    return database.query("SELECT sql FROM sqlite_schema").getFirst().valueAt(0);
  }

  @Test
  void openStructsAddColumnsThatTakeAnyValue() throws SQLException {
    try (DrivenSink<Row> sink = database.open(settings, Row.class)) {
      assertThat(sink.deliver(List.of(Row.of("a", null), Row.of("a", 1L, "user_id", "007"))))
          .isEmpty();
      assertThat(sink.deliver(List.of(Row.of("userId", new BigDecimal("1.5"), "A", "2"))))
          .isEmpty();
    }
    try (DrivenSink<Row> sink = database.open(settings, Row.class)) {
      assertThat(sink.deliver(List.of(Row.of("a", 3L, "_a", Row.of("deep", true))))).isEmpty();
    }

    assertThat(database.rows())
        .containsExactly(
            Row.of("a", null, "user_id", null, "_a", null),
            Row.of("a", 1L, "user_id", "007", "_a", null),
            Row.of("a", "2", "user_id", 1.5, "_a", null),
            Row.of("a", 3L, "user_id", null, "_a", "{\"deep\":true}"));
  }

  @Test
  @Tag("one-bad-row")
  void rowsThatNoTableCouldTakeAreRejectedAlone() throws SQLException {
    Map<String, Integer> wide =
        IntStream.range(0, 2_000).boxed().collect(Collectors.toMap(i -> "c" + i, i -> i));
    List<Row> rows =
        List.of(
            Row.of(),
            Row.of("v", 0L),
            Row.of("id", 1L, "v", 1L),
            Row.of("v", 2L),
            Row.of("id", null, "v", 2L),
            Row.of("id", 2L, "x", 1L, "X", 2L),
            Row.of("id", 2L, "zero\0", 1L),
            Row.copyOf(wide).with("id", 2L),
            Row.of("id", 1L, "v", 3L));
    try (DrivenSink<Row> sink = database.open(settings.key("id"), Row.class)) {
      assertThat(sink.deliver(rows)).containsOnlyKeys(0, 1, 3, 4, 5, 6, 7);
    }

    assertThat(database.rows()).containsExactly(Row.of("id", 1L, "v", 3L));
  }

  @Test
  void namesAreNeverSql() throws SQLException {
    Row row =
        Row.of("select", 1L, "a\"); DROP TABLE x; --", 2L, "?", 3L, "two words.é", 4L, "", 5L);
    try (DrivenSink<Row> sink =
        database.open(settings.table("my \"t\"; --").key("select"), Row.class)) {
      assertThat(sink.deliver(List.of(Row.of("select", 1L), row))).isEmpty();
    }

    assertThat(database.query("SELECT * FROM \"my \"\"t\"\"; --\"")).containsExactly(row);
  }

  @Test
  void aBatchMayHoldManySetsOfFields() throws SQLException {
    List<Row> rows =
        IntStream.range(0, 600).mapToObj(i -> Row.of("a" + i % 25, 1L, "b" + i / 25, 1L)).toList();
    try (DrivenSink<Row> sink = database.open(settings, Row.class)) {
      assertThat(sink.deliver(rows)).isEmpty();
    }

    assertThat(database.query("SELECT count(*), sum(a3), sum(b23) FROM t").getFirst().values())
        .containsExactly(600L, 24L, 25L);
  }
}
