package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.Secret;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.jdbc.client.Queries;
import dev.weir.testkit.DrivenSink;
import dev.weir.testkit.SinkContract;
import dev.weir.testkit.TestContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class JdbcSinkTest extends SinkContract {
  private Database database;

  @BeforeEach
  void createDatabase(@TempDir Path folder) {
    database = new Database(folder);
  }

  @Override
  protected Sink emptySink() throws SQLException {
    database.execute(
        """
        CREATE TABLE t (id INTEGER NOT NULL CHECK (id <> -1), text TEXT NOT NULL, note TEXT,
                        ratio REAL, flag INTEGER, amount TEXT, at DATETIME)
        """);
    return JdbcSink.of(database.url(), "t");
  }

  @Override
  protected List<Row> stored() throws SQLException {
    return database.rows().stream()
        .map(row -> row.with("flag", row.get("flag").equals(1L)))
        .toList();
  }

  @Override
  protected Sink emptyErrorDestination() {
    return new JdbcSink(database.settings().createTable(true).key("id").build());
  }

  @Override
  protected List<Row> storedErrors() throws SQLException {
    return database.rows();
  }

  @Override
  protected boolean rejects() {
    return true;
  }

  private static List<Row> ids(long... ids) {
    return LongStream.of(ids).mapToObj(id -> Row.of("id", id)).toList();
  }

  @Test
  void storedKeysAreFoundAsTheUpsertComparesThem() throws SQLException {
    database.execute(
        """
        CREATE TABLE t (id INTEGER, name TEXT);
        CREATE UNIQUE INDEX named ON t (id, name COLLATE NOCASE);
        INSERT INTO t VALUES (1, 'Ann'), (2, '7'), (249, 'x')
        """);
    List<Row> many =
        LongStream.range(0, 250).mapToObj(id -> Row.of("id", id, "name", "x")).toList();
    List<Row> few =
        List.of(
            Row.of("id", 1.5, "name", "Ann"),
            Row.of("id", "1", "name", "ANN"),
            Row.of("id", 2L, "name", "Ann"),
            Row.of("id", 2L, "name", 7L));

    try (DrivenSink<Row> sink = database.open(database.settings().key("id", "name"), Row.class)) {
      assertThat(sink.mayOverwrite(many)).containsExactly(249);
      assertThat(sink.mayOverwrite(few)).containsExactly(1, 3);
    }
    assertThat(database.rows()).hasSize(3);
  }

  @Test
  void anAbsentFieldGetsTheDefaultAndANullStaysNull() throws SQLException {
    try (DrivenSink<Row> sink =
        database.openAfter(
            "CREATE TABLE t (id INTEGER PRIMARY KEY NOT NULL, a DEFAULT 'x', b NOT NULL DEFAULT 5, c AS (b + 1))")) {
      assertThat(sink.deliver(List.of(Row.of(), Row.of("a", null, "b", 1L)))).isEmpty();
    }

    assertThat(database.rows())
        .containsExactly(
            Row.of("id", 1L, "a", "x", "b", 5L, "c", 6L),
            Row.of("id", 2L, "a", null, "b", 1L, "c", 2L));
  }

  @Test
  void rowsWithDifferentFieldsKeepTheirOrderNullsAndDefaults() throws SQLException {
    List<Row> rows =
        LongStream.range(0, 600)
            .mapToObj(
                i ->
                    i % 2 == 0 ? Row.of("a", i) : i < 590 ? Row.of("b", i) : Row.of("c", i, "a", i))
            .toList();

    try (DrivenSink<Row> sink = database.openAfter("CREATE TABLE t (a, b, c DEFAULT -1, d)")) {
      assertThat(sink.deliver(rows)).isEmpty();
    }

    assertThat(database.rows())
        .isEqualTo(
            rows.stream()
                .map(
                    row ->
                        Row.of(
                            "a",
                            row.get("a"),
                            "b",
                            row.get("b"),
                            "c",
                            row.getOrDefault("c", -1L),
                            "d",
                            null))
                .toList());
  }

  @Test
  void versionsOfAKeyAndTheirReplayEndAtTheLast() throws SQLException {
    database.execute("CREATE TABLE t (shop, order_id, version, note, UNIQUE (order_id, shop))");
    Row key = Row.of("shop", "a", "order_id", 1L);
    List<Row> versions =
        List.of(
            key.with("version", 1L),
            key.with("note", "kept").with("version", 2L),
            key.with("version", 3L),
            key);
    try (DrivenSink<Row> sink =
        database.open(database.settings().key("shop", "orderId"), Row.class)) {
      assertThat(sink.deliver(versions)).isEmpty();
      assertThat(sink.deliver(versions)).isEmpty();
      assertThatThrownBy(() -> sink.add(key.with("shop", null)))
          .hasMessageStartingWith("record.field.missing");
    }

    assertThat(database.rows()).containsExactly(key.with("version", 3L).with("note", "kept"));
  }

  @Test
  void aKeyThatIsNotUniqueOrNotAColumnIsRefusedAtStart() throws SQLException {
    database.execute("CREATE TABLE t (id PRIMARY KEY, other)");

    assertThatThrownBy(() -> database.open(database.settings().key("other"), Row.class))
        .hasMessageContainingAll("core.configuration.invalid", "unique index");
    assertThatThrownBy(() -> database.open(database.settings().key("typo"), Row.class))
        .hasMessageContainingAll("core.configuration.invalid", "typo");
  }

  @ParameterizedTest
  @Tag("one-bad-row")
  @ValueSource(
      strings = {
        "CREATE TABLE t (id UNIQUE, v); INSERT INTO t VALUES (0, 'other')",
        "CREATE TABLE t (id UNIQUE ON CONFLICT ROLLBACK, v); INSERT INTO t VALUES (0, 'other')",
        """
        CREATE TABLE t (id, v); INSERT INTO t (id) VALUES (0);
        CREATE TRIGGER late AFTER INSERT ON t WHEN new.id = 0 BEGIN SELECT raise(FAIL, 'no'); END
        """,
        """
        CREATE TABLE parent (id PRIMARY KEY); INSERT INTO parent VALUES (1), (2), (3);
        CREATE TABLE t (id REFERENCES parent DEFERRABLE INITIALLY DEFERRED, v); INSERT INTO t (id) VALUES (0)
        """
      })
  void howeverAConstraintFailsOnlyItsRowIsLost(String schema) throws SQLException {
    database.execute(schema);
    var settings = database.settings().url(database.url() + "?foreign_keys=true");
    try (DrivenSink<Row> sink = database.open(settings, Row.class)) {
      assertThat(sink.deliver(ids(1, 0, 2, 0, 3).stream().map(row -> row.with("v", "")).toList()))
          .containsOnlyKeys(1, 3)
          .allSatisfy((_, failure) -> assertThat(failure.code()).isEqualTo("record.sink.rejected"));
    }

    assertThat(database.column("id")).containsExactly(0L, 1L, 2L, 3L);
  }

  @ParameterizedTest
  @Tag("outage-is-not-bad-data")
  @ValueSource(strings = {"INTEGER PRIMARY KEY", "UNIQUE", "UNIQUE ON CONFLICT ROLLBACK"})
  void rowsThatAreReadAgainAreNoErrorsUnlessTheyDiffer(String unique) throws SQLException {
    List<Row> rows =
        LongStream.range(0, 300)
            .mapToObj(id -> Row.of("id", id, "name", id % 2 == 0 ? "ann" : null, "n", 0.5))
            .toList();
    try (DrivenSink<Row> sink =
        database.openAfter("CREATE TABLE t (id " + unique + ", name COLLATE NOCASE, n REAL)")) {
      assertThat(sink.deliver(rows.subList(0, 250))).isEmpty();

      assertThat(sink.deliver(rows)).isEmpty();
      assertThat(
              sink.deliver(
                  List.of(
                      rows.get(0).with("name", "ANN"),
                      rows.get(1),
                      rows.get(2).with("name", null))))
          .containsOnlyKeys(0, 2);
    }
    assertThat(database.rows()).isEqualTo(rows);
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void aDeleteForAKeyWhoseTypeHasChangedIsEncodedAgain() throws SQLException {
    database.execute("CREATE TABLE t (id REAL PRIMARY KEY)");
    JdbcSettings settings = database.settings().key("id").build();
    Dialect dialect = Dialect.of(settings.url());
    List<Row> delete = List.of(Row.of("id", "was text", ChangeLayout.DELETED, true));
    try (Connection connection = dialect.connect(settings, false)) {
      TargetTable table =
          new TargetTable(connection, settings, dialect, new TestContext(database.folder()));

      assertThatThrownBy(() -> new ChangeApplier(settings.key()).apply(delete, table, null))
          .hasMessageStartingWith("core.schema.mismatch");
    }
  }

  @Test
  @Tag("one-bad-row")
  void badRowsWithinStatementsOfManyRowsSpareTheOthersAndTheirOrder() throws SQLException {
    List<Row> rows =
        LongStream.range(0, 3_000)
            .mapToObj(id -> Row.of("id", id, "v", id % 700 == 1 ? "\uD83D" : ""))
            .toList();
    try (DrivenSink<Row> sink =
        database.openAfter("CREATE TABLE t (id CHECK (id % 1000 <> 999), v)")) {
      assertThat(sink.deliver(rows)).containsOnlyKeys(1, 701, 999, 1401, 1999, 2101, 2801, 2999);
    }

    assertThat(database.column("id"))
        .isEqualTo(
            LongStream.range(0, 3_000)
                .filter(id -> id % 700 != 1 && id % 1000 != 999)
                .boxed()
                .toList());
  }

  @ParameterizedTest
  @Tag("outage-is-not-bad-data")
  @ValueSource(strings = {"BEGIN EXCLUSIVE", "BEGIN IMMEDIATE", "BEGIN"})
  void aLockedDatabaseIsRetryable(String begin) throws SQLException {
    database.execute("CREATE TABLE t (id)");
    var settings = database.settings().url(database.url() + "?busy_timeout=20");
    try (DrivenSink<Row> sink = database.open(settings, Row.class);
        Connection other = DriverManager.getConnection(database.url())) {
      Block block = sink.seal(ids(1, 2));
      Queries.execute(other, begin);
      Queries.execute(other, "SELECT * FROM t");
      assertThatThrownBy(() -> sink.write(block))
          .hasMessageStartingWith("storage.database.locked")
          .matches(failure -> ((WeirException) failure).failureClass() == FailureClass.RETRYABLE);

      Queries.execute(other, "ROLLBACK");
      assertThat(sink.write(block)).isEqualTo(WriteResult.WRITTEN);
    }
    assertThat(database.column("id")).containsExactly(1L, 2L);
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void aFullDatabaseIsNotBadData() throws SQLException {
    database.execute("CREATE TABLE t (id UNIQUE)");
    var settings = database.settings().url(database.url() + "?max_page_count=10");
    Row large = Row.of("id", "x".repeat(100_000));
    try (DrivenSink<Row> sink = database.open(settings, Row.class)) {
      Row small = Row.of("id", 1L);
      for (List<Row> rows : List.of(List.of(small, large), List.of(small, small, large))) {
        assertThatThrownBy(() -> sink.deliver(rows))
            .hasMessageStartingWith("storage.capacity.exhausted");
      }
    }
    assertThat(database.rows()).isEmpty();
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void aMissingFileOrTableIsNotFound() throws SQLException {
    assertThatThrownBy(() -> database.open(database.settings(), Row.class))
        .hasMessageStartingWith("route.topic.not_found");
    assertThat(database.folder()).isEmptyDirectory();

    try (DrivenSink<Row> sink = database.openAfter("CREATE TABLE t (id)")) {
      database.execute("DROP TABLE t");
      assertThatThrownBy(() -> sink.deliver(ids(1)))
          .hasMessageStartingWith("route.topic.not_found");
    }
  }

  @ParameterizedTest
  @Tag("outage-is-not-bad-data")
  @ValueSource(strings = {"other", "id REAL", "id, added NOT NULL"})
  void aChangedTableIsReportedAndNothingIsWritten(String columns) throws SQLException {
    try (DrivenSink<Row> sink = database.openAfter("CREATE TABLE t (id)")) {
      Block block = sink.seal(List.of(Row.of("id", 1L), Row.of("id", "2")));
      database.execute("DROP TABLE t; CREATE TABLE t (" + columns + ")");

      assertThat(sink.write(block)).isInstanceOf(WriteResult.TableChanged.class);
    }
    assertThat(database.rows()).isEmpty();
  }

  @Test
  void aFieldWithNoColumnIsAnErrorUntilTheColumnIsAdded() throws SQLException {
    Row row = Row.of("id", 1L, "c", "new");
    try (DrivenSink<Row> sink = database.openAfter("CREATE TABLE t (id)")) {
      assertThatThrownBy(() -> sink.add(row)).hasMessageStartingWith("record.field.unknown");
      database.execute("ALTER TABLE t ADD COLUMN c");
      sink.refresh();
      sink.deliver(List.of(row));
    }
    try (DrivenSink<Row> sink =
        database.open(database.settings().createTable(true).ignoreUnknownFields(true), Row.class)) {
      sink.deliver(List.of(row.with("ignored", 2L)));
    }

    assertThat(database.rows()).containsExactly(row, row);
  }

  @Test
  void aFileThatIsNoDatabaseIsLeftAlone() throws Exception {
    Path file = Files.writeString(database.folder().resolve("test.db"), "some text\n".repeat(100));

    assertThatThrownBy(() -> database.open(database.settings().createTable(true), Row.class))
        .hasMessageContainingAll("storage.state.corrupted", "SQLITE_NOTADB");
    assertThat(file).hasSize(1_000);
  }

  @Test
  @Tag("safe-output")
  void aWrongUrlIsRefusedWithoutShowingIt() {
    for (String url :
        List.of(
            "jdbc:other:x?password=hunter2",
            "jdbc:sqlite::memory:?password=hunter2",
            "jdbc:sqlite:" + database.folder() + "/missing/x.db?secret=hunter2",
            database.url() + "?journal_mode=WAL&busy_timeout=hunter2")) {
      var settings = database.settings().url(url).createTable(true);
      assertThatThrownBy(() -> database.open(settings, Row.class))
          .isInstanceOfSatisfying(
              WeirException.class,
              failure -> assertThat(failure.render(true)).contains("url").doesNotContain("hunter2"))
          .hasNoCause();
    }
    JdbcSettings settings =
        database.settings().url("jdbc:sqlite:x?key=hunter2").password(Secret.of("hunter2")).build();
    assertThat(settings + new JdbcSink(settings).description()).doesNotContain("hunter2");
  }
}
