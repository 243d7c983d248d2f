package dev.weir.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ErrorFiles;
import dev.weir.Pipeline;
import dev.weir.api.Secret;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ExitReport;
import dev.weir.api.sink.Sink;
import dev.weir.api.type.Row;
import dev.weir.clickhouse.ClickHouseSink;
import dev.weir.file.FileSource;
import dev.weir.jdbc.JdbcSettings;
import dev.weir.jdbc.JdbcSink;
import dev.weir.json.Json;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.ReplayRequest;
import dev.weir.replay.StoredErrors;
import dev.weir.testservers.ClickHouseServer;
import dev.weir.testservers.PostgresServer;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A file of which 100 scattered rows violate a constraint, with default settings, and their replay
 * once it is dropped. The promise is for {@code -Dweir.badRows.total=1000000}.
 */
@Tag("one-bad-row")
final class BadRowsIT {
  private static final int ROWS = Integer.getInteger("weir.badRows.total", 50_000);
  private static final int BAD_ROWS = 100;
  private static final String COLUMNS = "id bigint, customer text, amount bigint";
  private static final String CONSTRAINT = ", CONSTRAINT positive CHECK (amount > 0)";

  private final String table = "orders_" + UUID.randomUUID().toString().replace("-", "");
  private final SortedSet<Long> badIds =
      new Random(4)
          .longs(0, ROWS)
          .distinct()
          .limit(BAD_ROWS)
          .boxed()
          .collect(Collectors.toCollection(TreeSet::new));

  @TempDir Path folder;

  record Order(long id, String customer, long amount) {}

  /** Runs a statement, and gives the text of its first value if it has one. */
  private interface Database {
    String query(String sql) throws SQLException;
  }

  @BeforeEach
  void writeInput() throws IOException {
    try (Writer out = Files.newBufferedWriter(folder.resolve("orders.jsonl"))) {
      for (long id = 0; id < ROWS; id++) {
        long amount = badIds.contains(id) ? -1 : id + 1;
        out.write(
            "{\"id\":" + id + ",\"customer\":\"c" + id % 1_000 + "\",\"amount\":" + amount + "}\n");
      }
    }
  }

  @Test
  void clickHouse() throws SQLException {
    ClickHouseServer server = ClickHouseServer.shared();
    server.query(
        "CREATE TABLE %s (%s) ENGINE = MergeTree ORDER BY id SETTINGS non_replicated_deduplication_window = 100"
            .formatted(table, COLUMNS + CONSTRAINT));
    server.query("SYSTEM STOP MERGES " + table);
    Pipeline<Order> pipeline = pipelineTo(ClickHouseSink.of(server.url(), table));

    assertIsolated(pipeline, server::query);

    int parts = Integer.parseInt(server.query("SELECT uniqExact(_part) FROM " + table));
    System.out.println("ClickHouse parts: " + parts);
    assertThat(parts).isLessThan(50);

    server.query("ALTER TABLE " + table + " DROP CONSTRAINT positive");
    assertReplayed(pipeline, server::query);
  }

  @ParameterizedTest(name = "upserting: {0}")
  @ValueSource(booleans = {false, true})
  void postgres(boolean upserting) throws SQLException {
    PostgresServer server = PostgresServer.shared();
    Database database = sql -> String.join("", server.query(sql));
    database.query("CREATE TABLE %s (%s, PRIMARY KEY (id))".formatted(table, COLUMNS + CONSTRAINT));
    JdbcSettings settings =
        JdbcSettings.builder()
            .url(server.url())
            .user(PostgresServer.USER)
            .password(Secret.of(PostgresServer.PASSWORD))
            .table(table)
            .key(upserting ? List.of("id") : List.of())
            .build();
    Pipeline<Order> pipeline = pipelineTo(new JdbcSink(settings));

    assertIsolated(pipeline, database);

    database.query("ALTER TABLE " + table + " DROP CONSTRAINT positive");
    assertReplayed(pipeline, database);
  }

  @ParameterizedTest(name = "upserting: {0}")
  @ValueSource(booleans = {false, true})
  void sqlite(boolean upserting) throws SQLException {
    String url = "jdbc:sqlite:" + folder.resolve("orders.db");
    Database database = sql -> querySqlite(url, sql);
    database.query("CREATE TABLE %s (%s, PRIMARY KEY (id))".formatted(table, COLUMNS + CONSTRAINT));
    List<String> key = upserting ? List.of("id") : List.of();
    Pipeline<Order> pipeline =
        pipelineTo(new JdbcSink(JdbcSettings.builder().url(url).table(table).key(key).build()));

    assertIsolated(pipeline, database);

    // SQLite drops a constraint by way of a new table.
    database.query("ALTER TABLE " + table + " RENAME TO checked");
    database.query("CREATE TABLE %s (%s, PRIMARY KEY (id))".formatted(table, COLUMNS));
    database.query("INSERT INTO " + table + " SELECT * FROM checked");
    assertReplayed(pipeline, database);
  }

  private Pipeline<Order> pipelineTo(Sink sink) {
    return Pipeline.named("orders")
        .from(FileSource.of(folder.resolve("orders.jsonl")), Json.lines(Order.class))
        .to(sink, Order.class)
        .dataDirectory(folder.resolve("data"));
  }

  private void assertIsolated(Pipeline<Order> pipeline, Database database) throws SQLException {
    ExitReport report = pipeline.start().await();

    System.out.println(report);
    assertThat(report.failure()).isNull();
    assertThat(report.counts().written()).isEqualTo(ROWS - BAD_ROWS);
    assertThat(report.counts().errors()).isEqualTo(BAD_ROWS);
    assertStoredOnce(database, ROWS - BAD_ROWS);
    try (Stream<ErrorRecord> stored = ErrorFiles.of(folder.resolve("data"), "orders").read()) {
      List<ErrorRecord> errors = stored.toList();
      assertThat(errors)
          .extracting(error -> error.position().line() - 1)
          .containsExactlyElementsOf(badIds);
      assertThat(errors).allSatisfy(BadRowsIT::assertIsOfItsLine);
    }
  }

  private void assertReplayed(Pipeline<Order> pipeline, Database database) throws SQLException {
    try (StoredErrors errors = pipeline.storedErrors()) {
      assertThat(errors.replay(ReplayRequest.ALL).resolved()).isEqualTo(BAD_ROWS);
      assertThat(errors.list(ErrorFilter.ALL)).isEmpty();
    }
    assertStoredOnce(database, ROWS);
  }

  private void assertStoredOnce(Database database, int rows) throws SQLException {
    assertThat(database.query("SELECT count(*) FROM " + table)).isEqualTo("" + rows);
    assertThat(database.query("SELECT count(DISTINCT id) FROM " + table)).isEqualTo("" + rows);
  }

  private static void assertIsOfItsLine(ErrorRecord error) {
    long id = error.position().line() - 1;
    assertThat(error.code()).isEqualTo("record.sink.rejected");
    assertThat(error.explanation()).contains("positive");
    assertThat(error.original().value()).asString(UTF_8).startsWith("{\"id\":" + id + ",");
    assertThat(((Row) error.current()).get("id")).isEqualTo(id);
  }

  private static String querySqlite(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return "";
      }
      try (ResultSet result = statement.getResultSet()) {
        return result.next() ? result.getString(1) : "";
      }
    }
  }
}
