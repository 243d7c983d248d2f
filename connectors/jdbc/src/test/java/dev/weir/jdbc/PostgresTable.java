package dev.weir.jdbc;

import dev.weir.api.Secret;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenSink;
import dev.weir.testservers.PostgresServer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The table {@code t} of a schema that one test has to itself. */
record PostgresTable(PostgresServer server, String schema) {
  private static final AtomicInteger SCHEMAS = new AtomicInteger();

  static PostgresTable on(PostgresServer server) {
    String schema = "s" + SCHEMAS.incrementAndGet();
    server.query("CREATE SCHEMA " + schema);
    return new PostgresTable(server, schema);
  }

  JdbcSettings.Builder settings() {
    return JdbcSettings.builder()
        .url(server.url())
        .user(PostgresServer.USER)
        .password(Secret.of(PostgresServer.PASSWORD))
        .table(name());
  }

  String name() {
    return schema + ".t";
  }

  <T> DrivenSink<T> open(JdbcSettings.Builder settings, Class<T> type) {
    return new DrivenSink<>(new JdbcSink(settings.build()), type, Path.of("unused"));
  }

  /** Runs the statements, and then opens a sink of open structs. */
  DrivenSink<Row> openAfter(String statements, String... key) {
    execute(statements);
    return open(settings().key(key), Row.class);
  }

  void execute(String statements) {
    server.query("SET search_path = " + schema + "; " + statements);
  }

  /** As the server's text, in the order in which the rows are stored. */
  List<String> select(String columns) {
    return server.query("SELECT " + columns + " FROM " + name());
  }
}
