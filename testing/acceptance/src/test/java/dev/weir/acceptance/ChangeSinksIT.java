package dev.weir.acceptance;

import static dev.weir.api.source.Change.Operation.DELETE;
import static dev.weir.api.source.Change.Operation.INSERT;
import static dev.weir.api.source.Change.Operation.TRUNCATE;
import static dev.weir.api.source.Change.Operation.UPDATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Pipeline;
import dev.weir.api.chain.ChangeCondition;
import dev.weir.api.report.ExitReport;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Change;
import dev.weir.api.source.Change.Operation;
import dev.weir.api.type.Row;
import dev.weir.clickhouse.ClickHouseSettings;
import dev.weir.clickhouse.ClickHouseSink;
import dev.weir.jdbc.JdbcSettings;
import dev.weir.jdbc.JdbcSink;
import dev.weir.json.Json;
import dev.weir.mongodb.MongoSettings;
import dev.weir.mongodb.MongoSink;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testservers.ClickHouseServer;
import dev.weir.testservers.MongoServer;
import dev.weir.testservers.PostgresServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One random history of changes, into each sink that applies them. */
@Tag("at-least-once")
final class ChangeSinksIT {
  private static final Batching SMALL = new Batching(150, 1 << 20, Duration.ofSeconds(1));
  private static final int CHANGES = 600;

  /** The rows that each table has at the end, by key, as {@code region|id|amount}. */
  private final Map<String, Map<Row, String>> tables = new HashMap<>();

  @TempDir private Path directory;

  record Order(String region, int id, long amount) {}

  @Test
  void sqliteMirrorsATable() throws Exception {
    JdbcSettings.Builder settings = JdbcSettings.builder().url(sqlite()).createTable(true);
    assertMirrors(
        new JdbcSink(settings.table("orders").key("id", "region").batch(SMALL).build()),
        () -> fromSqlite("SELECT region || '|' || id || '|' || amount FROM orders"));
  }

  @Test
  void aTableWithoutAKeyLogsChangesOrRefusesThem() throws Exception {
    JdbcSettings.Builder settings = JdbcSettings.builder().url(sqlite());
    assertThat(run(0, new JdbcSink(settings.table("log").createTable(true).build())).failure())
        .isNull();
    assertThat(fromSqlite("SELECT DISTINCT change_operation FROM log WHERE amount IS NULL"))
        .containsExactlyInAnyOrder("delete", "truncate");

    fromSqlite("CREATE TABLE plain (region TEXT, id INTEGER, amount INTEGER)");
    assertThat(run(0, JdbcSink.of(sqlite(), "plain")).failure())
        .hasMessageContaining("neither apply nor log");
  }

  @Test
  void postgresMirrorsATable() throws Exception {
    PostgresServer server = PostgresServer.shared();
    server.query(
        "CREATE TABLE mirrored (region text, id int, amount bigint NOT NULL, PRIMARY KEY (region, id))");
    JdbcSettings settings =
        JdbcSettings.builder()
            .url(server.url() + "?user=postgres&password=" + PostgresServer.PASSWORD)
            .table("mirrored")
            .key("region", "id")
            .batch(SMALL)
            .build();
    assertMirrors(new JdbcSink(settings), () -> server.query("SELECT * FROM mirrored"));
  }

  @Test
  void aReplacingMergeTreeMirrorsATable() throws Exception {
    ClickHouseServer server = ClickHouseServer.shared();
    String create =
        """
        CREATE TABLE %s (region String, id Int32, amount Nullable(Int64) DEFAULT 7,
          version UInt64, is_deleted UInt8)
        ENGINE = ReplacingMergeTree(version, is_deleted) PARTITION BY %s ORDER BY (region, id)""";
    server.query(create.formatted("mirrored", "region"));
    var settings = ClickHouseSettings.builder().url(server.url()).batch(SMALL);
    assertMirrors(
        new ClickHouseSink(settings.table("mirrored").build()),
        () ->
            server
                .query("SELECT region, id, amount FROM mirrored FINAL FORMAT TSVRaw")
                .replace('\t', '|')
                .lines()
                .toList());

    server.query(create.formatted("scattered", "ifNull(amount, 0) % 2"));
    assertThat(run(0, new ClickHouseSink(settings.table("scattered").build())).failure())
        .hasMessageContaining("PARTITION BY");
  }

  @Test
  @Tag("mongodb")
  void mongoMirrorsEachTableInItsCollection() {
    MongoServer server = MongoServer.shared();
    MongoSettings settings =
        MongoSettings.builder()
            .url(server.urlWithCredentials())
            .database("mirrored")
            .collections(Map.of("public.returns", "refunds"))
            .connectTimeout(Duration.ofSeconds(60))
            .batch(SMALL)
            .build();
    for (int from : new int[] {0, CHANGES / 4}) {
      assertThat(pipeline(from).to(new MongoSink(settings), Order.class).start().await().failure())
          .isNull();
      Map.of("public.orders", "orders", "public.returns", "refunds")
          .forEach(
              (table, collection) ->
                  assertThat(server.documents("mirrored", collection))
                      .map(ChangeSinksIT::lineOf)
                      .isNotEmpty()
                      .containsExactlyInAnyOrderElementsOf(tables.get(table).values()));
    }
  }

  /** The second and third runs send a part of the history again, as after a crash. */
  private void assertMirrors(Sink sink, Callable<List<String>> stored) throws Exception {
    for (int from : new int[] {0, CHANGES / 4, CHANGES * 3 / 4}) {
      ExitReport report = run(from, sink);
      assertThat(report.failure()).isNull();
      assertThat(report.counts().errors()).isZero();
      assertThat(stored.call())
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(tables.get("public.orders").values());
    }
  }

  private ExitReport run(int from, Sink sink) {
    return pipeline(from)
        .route("orders", ChangeCondition.table("public.orders"), sink, Order.class)
        .route("returns", ChangeCondition.table("public.returns"), new ScriptedSink(), Order.class)
        .start()
        .await();
  }

  private Pipeline<Order> pipeline(int from) {
    return Pipeline.named("changes")
        .from(history(from), Json.lines(Order.class))
        .dataDirectory(directory);
  }

  /** Forty changes share each version, as those of a transaction do. */
  private MemorySource history(int from) {
    Random random = new Random(1);
    MemorySource source = new MemorySource(1);
    tables.clear();
    for (int step = 0; step < CHANGES; step++) {
      boolean truncates = step == CHANGES / 2;
      String table = truncates || random.nextInt(4) > 0 ? "public.orders" : "public.returns";
      Map<Row, String> rows = tables.computeIfAbsent(table, _ -> new HashMap<>());
      String region = random.nextBoolean() ? "north" : "it's";
      // Some keys are never seen again after the truncate.
      long id = random.nextInt(step < CHANGES / 2 ? 30 : 15);
      Row key = truncates ? Row.of() : Row.of("region", region, "id", id);
      Operation operation =
          truncates ? TRUNCATE : !rows.containsKey(key) ? INSERT : step % 3 == 0 ? DELETE : UPDATE;
      switch (operation) {
        case TRUNCATE -> rows.clear();
        case DELETE -> rows.remove(key);
        default -> rows.put(key, region + "|" + id + "|" + step);
      }
      String row = "{\"region\": \"%s\", \"id\": %d, \"amount\": %d}".formatted(region, id, step);
      if (step >= from) {
        source.addChange(
            new Change(operation, table, key, step / 40), operation.hasRow() ? row : null);
      }
    }
    return source.end();
  }

  private static String lineOf(BsonDocument document) {
    assertThat(document).containsOnlyKeys("_id", "region", "id", "amount");
    BsonDocument id = document.getDocument("_id");
    return "%s|%d|%d"
        .formatted(
            id.getString("region").getValue(),
            id.getInt64("id").getValue(),
            document.getInt64("amount").getValue());
  }

  private String sqlite() {
    return "jdbc:sqlite:" + directory.resolve("mirror.db");
  }

  private List<String> fromSqlite(String sql) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (Connection database = DriverManager.getConnection(sqlite());
        Statement statement = database.createStatement()) {
      ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null;
      while (rows != null && rows.next()) {
        lines.add(rows.getString(1));
      }
    }
    return lines;
  }
}
