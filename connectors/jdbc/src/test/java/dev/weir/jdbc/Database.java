package dev.weir.jdbc;

import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenSink;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A SQLite file, as another program sees it. */
record Database(Path folder) {
  String url() {
    return "jdbc:sqlite:" + folder.resolve("test.db");
  }

  /** For the table {@code t}. */
  JdbcSettings.Builder settings() {
    return JdbcSettings.builder().url(url()).table("t");
  }

  <T> DrivenSink<T> open(JdbcSettings.Builder settings, Class<T> type) {
    return new DrivenSink<>(new JdbcSink(settings.build()), type, folder);
  }

  /** Runs the statements, and then opens a sink of open structs. */
  DrivenSink<Row> openAfter(String statements) throws SQLException {
    execute(statements);
    return open(settings(), Row.class);
  }

  void execute(String statements) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(statements);
    }
  }

  List<Row> query(String sql) throws SQLException {
    List<Row> rows = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          Object value = result.getObject(i);
          fields.put(
              result.getMetaData().getColumnLabel(i),
              value instanceof Integer small ? Long.valueOf(small) : value);
        }
        rows.add(Row.copyOf(fields));
      }
    }
    return rows;
  }

  List<Row> rows() throws SQLException {
    return query("SELECT * FROM t ORDER BY rowid");
  }

  List<Object> column(String expression) throws SQLException {
    return query("SELECT " + expression + " FROM t ORDER BY rowid").stream()
        .map(row -> row.valueAt(0))
        .toList();
  }
}
