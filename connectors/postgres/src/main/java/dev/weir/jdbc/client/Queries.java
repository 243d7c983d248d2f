package dev.weir.jdbc.client;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.weir.toolkit.framing.Encodings;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs statements on a JDBC connection, and quotes the names in them. */
public final class Queries {
  private Queries() {}

  public interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  /** Whether a quoted identifier can hold this name. */
  public static boolean isName(String name) {
    return name.indexOf(0) < 0 && Encodings.isUnicode(name);
  }

  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /**
   * Runs a query, and maps each of its rows. A {@code String[]} parameter is sent as an array. Any
   * other is sent as untyped text, so that the server infers its type from the query.
   */
  public static <T> List<T> query(
      Connection connection, String sql, RowMapper<T> mapper, @Nullable Object... parameters)
      throws SQLException {
    try (PreparedStatement query = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        if (parameters[i] instanceof String[] texts) {
          query.setArray(i + 1, connection.createArrayOf("text", texts));
        } else {
          query.setObject(i + 1, Objects.toString(parameters[i], null), Types.OTHER);
        }
      }
      List<T> results = new ArrayList<>();
      try (ResultSet rows = query.executeQuery()) {
        while (rows.next()) {
          results.add(mapper.map(rows));
        }
      }
      return results;
    }
  }

  /** Runs a query of two columns, and groups the values of the second by the first. */
  public static Collection<List<String>> groups(Connection connection, String sql, String parameter)
      throws SQLException {
    return query(connection, sql, row -> List.of(row.getString(1), row.getString(2)), parameter)
        .stream()
        .collect(groupingBy(List::getFirst, LinkedHashMap::new, mapping(List::getLast, toList())))
        .values();
  }

  /** Runs a query, and returns the first column of each row. */
  public static List<String> texts(
      Connection connection, String sql, @Nullable Object... parameters) throws SQLException {
    return query(connection, sql, row -> row.getString(1), parameters);
  }
}
