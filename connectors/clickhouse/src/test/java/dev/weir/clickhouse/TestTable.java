package dev.weir.clickhouse;

import dev.weir.api.sink.SinkConnection;
import dev.weir.testkit.DrivenSink;
import dev.weir.testkit.TestContext;
import dev.weir.testservers.ClickHouseServer;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** A table of a test's own, on a real server. */
record TestTable(ClickHouseServer server, String name) {
  static final String DEDUPLICATING =
      "MergeTree ORDER BY () SETTINGS non_replicated_deduplication_window = 100";

  /** The sink keeps no state, so nothing creates this folder. */
  private static final Path NO_STATE = Path.of("target", "no-state");

  static TestTable create(String columns) {
    return create(ClickHouseServer.shared(), columns, DEDUPLICATING);
  }

  static TestTable create(ClickHouseServer server, String columns, String engine) {
    TestTable table = new TestTable(server, "t" + UUID.randomUUID().toString().replace("-", ""));
    table.define(columns, engine);
    return table;
  }

  static <T> DrivenSink<T> open(ClickHouseSettings.Builder settings, Class<T> type) {
    return new DrivenSink<>(new ClickHouseSink(settings.build()), type, NO_STATE);
  }

  @SuppressWarnings("unchecked")
  static SinkConnection<NativeBlock> connect(ClickHouseSettings.Builder settings) {
    return (SinkConnection<NativeBlock>)
        new ClickHouseSink(settings.build()).connect(new TestContext(NO_STATE));
  }

  void define(String columns, String engine) {
    server.query(
        "CREATE TABLE %s (%s) ENGINE = %s".formatted(SqlQuoting.identifier(name), columns, engine)
            + (engine.equals(DEDUPLICATING) ? ", allow_suspicious_low_cardinality_types = 1" : ""));
  }

  ClickHouseSettings.Builder settings() {
    return ClickHouseSettings.builder().url(server.url()).table(name);
  }

  <T> DrivenSink<T> open(Class<T> type) {
    return open(settings(), type);
  }

  /** Runs a statement in which {@code $t} is this table. */
  String query(String sql) {
    return server.query(sql.replace("$t", SqlQuoting.identifier(name)));
  }

  /** The server's text of some columns, as a line for each row in the order of {@code id}. */
  List<String> select(String columns) {
    return query("SELECT " + columns + " FROM $t ORDER BY id FORMAT TSVRaw").lines().toList();
  }

  long count() {
    return Long.parseLong(query("SELECT count() FROM $t"));
  }
}
