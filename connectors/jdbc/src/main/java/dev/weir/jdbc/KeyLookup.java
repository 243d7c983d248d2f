package dev.weir.jdbc;

import static java.util.stream.Collectors.joining;

import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows whose key a table has. Keys compare as in an upsert: converted as for their
 * columns, and by the collations of the unique indexes.
 */
final class KeyLookup {
  /** SQLite takes at most 500 terms in a compound query. */
  private static final int KEYS_PER_QUERY = 100;

  private final Connection connection;
  private final Dialect dialect;
  private final TargetTable table;

  /** For each column of the key, the conditions of which one must hold. Each has one parameter. */
  private final List<List<String>> conditions = new ArrayList<>();

  private record Key(int row, List<@Nullable Object> parameters) {}

  private KeyLookup(Connection connection, Dialect dialect, TargetTable table, String name)
      throws SQLException {
    this.connection = connection;
    this.dialect = dialect;
    this.table = table;
    for (String column : table.key()) {
      String equal = Sql.quote(column) + " = " + dialect.placeholderFor(table.column(column));
      List<String> collations = dialect.uniqueCollations(connection, name, column);
      conditions.add(
          collations.isEmpty()
              ? List.of(equal)
              : collations.stream().map(collation -> equal + " COLLATE " + collation).toList());
    }
  }

  /**
   * The indexes of the rows that an upsert may find in the table.
   *
   * @param name the {@code table} setting itself
   */
  static int[] find(
      List<Row> rows, Connection connection, Dialect dialect, TargetTable table, String name)
      throws SQLException {
    if (!table.existedBefore()) {
      return new int[0];
    }
    // A view or row security may hide the row that an upsert would meet.
    return table.layout().plain()
        ? new KeyLookup(connection, dialect, table, name).find(rows)
        : IntStream.range(0, rows.size()).toArray();
  }

  private int[] find(List<Row> rows) throws SQLException {
    List<Key> keys = keysOf(rows);
    IntStream.Builder found = IntStream.builder();
    for (int start = 0; start < keys.size(); start += KEYS_PER_QUERY) {
      List<Key> part = keys.subList(start, Math.min(keys.size(), start + KEYS_PER_QUERY));
      try (PreparedStatement query = connection.prepareStatement(queryFor(part.size()))) {
        bind(part, query);
        try (ResultSet places = query.executeQuery()) {
          while (places.next()) {
            found.add(part.get(places.getInt(1)).row());
          }
        }
      }
    }
    return found.build().distinct().toArray();
  }

  /** Leaves out the keys that their columns cannot hold, since a write rejects those rows. */
  private List<Key> keysOf(List<Row> rows) {
    List<Key> keys = new ArrayList<>();
    for (int row = 0; row < rows.size(); row++) {
      try {
        keys.add(new Key(row, table.keyParameters(rows.get(row))));
      } catch (WeirException misfit) {
        if (misfit.failureClass() != FailureClass.RECORD) {
          throw misfit;
        }
      }
    }
    return keys;
  }

  /** It gives the place of each key that is there. */
  private String queryFor(int keys) {
    String where =
        conditions.stream()
            .map(any -> "(" + String.join(" OR ", any) + ")")
            .collect(joining(" AND "));
    return IntStream.range(0, keys)
        .mapToObj(place -> "SELECT " + place + " FROM " + table.sql() + " WHERE " + where)
        .collect(joining(" UNION ALL "));
  }

  private void bind(List<Key> keys, PreparedStatement query) throws SQLException {
    int index = 1;
    for (Key key : keys) {
      for (int column = 0; column < conditions.size(); column++) {
        for (int i = 0; i < conditions.get(column).size(); i++) {
          dialect.bind(query, index++, key.parameters().get(column));
        }
      }
    }
  }
}
