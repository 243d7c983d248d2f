package dev.weir.jdbc;

import static java.util.stream.Collectors.joining;

import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.jdbc.client.Queries;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that a table has already, during one transaction. Keys compare as in an upsert:
 * converted as for their columns, and by the collations of the unique indexes.
 */
final class StoredRows {
  /** SQLite takes at most 500 terms in a compound query. */
  private static final int ROWS_PER_QUERY = 100;

  private static final int PARAMETERS_PER_QUERY = 10_000;

  private final Connection connection;
  private final Dialect dialect;
  private final TargetTable table;

  /** For each column of a key, the conditions of which one must hold. Each has one parameter. */
  private final Map<String, List<String>> comparisons = new HashMap<>();

  /** The search for one row. */
  private record Probe(int row, List<String> conditions, List<@Nullable Object> parameters) {}

  StoredRows(Connection connection, Dialect dialect, TargetTable table) {
    this.connection = connection;
    this.dialect = dialect;
    this.table = table;
  }

  /** The indexes of the rows that an upsert may find in the table. */
  int[] withKnownKeys(List<Row> rows) throws SQLException {
    if (!table.existedBefore()) {
      return new int[0];
    }
    // A view or row security may hide the row that an upsert would meet.
    if (!table.layout().plain()) {
      return IntStream.range(0, rows.size()).toArray();
    }
    List<Probe> probes = new ArrayList<>();
    for (int row = 0; row < rows.size(); row++) {
      try {
        probes.add(byKey(row, table.key(), table.keyParameters(rows.get(row))));
      } catch (WeirException misfit) {
        // A write rejects a key that its columns cannot hold.
        if (misfit.failureClass() != FailureClass.RECORD) {
          throw misfit;
        }
      }
    }
    return find(probes);
  }

  /**
   * Those of the candidates that one stored row has every value of, among them all those of a
   * unique index. Without such an index, the same row twice is two rows.
   */
  int[] copiesAmong(List<Row> rows, int... candidates) throws SQLException {
    if (candidates.length == 0) {
      return candidates;
    }
    Collection<List<String>> keys = dialect.uniqueKeys(connection, table.name());
    List<Probe> probes = new ArrayList<>();
    for (int row : candidates) {
      try {
        Probe probe = byValues(row, rows.get(row), keys);
        if (probe != null) {
          probes.add(probe);
        }
      } catch (WeirException _) {
        // A row that does not fit the table is no copy, and its write says what is wrong.
      }
    }
    return find(probes);
  }

  private @Nullable Probe byValues(int index, Row row, Collection<List<String>> keys)
      throws SQLException {
    List<Column> columns = table.columnsFor(row.names());
    List<@Nullable Object> values = new ArrayList<>();
    Map<String, @Nullable Object> byColumn = new HashMap<>();
    for (Column column : columns) {
      values.add(column.parameter(row.valueAt(values.size())));
      byColumn.put(column.name(), values.getLast());
    }
    for (List<String> key : keys) {
      List<@Nullable Object> parts = new ArrayList<>();
      key.forEach(column -> parts.add(byColumn.get(column)));
      if (!parts.contains(null)) {
        Probe probe = byKey(index, key, parts);
        probe.conditions.add(dialect.holdsExactly(columns));
        probe.parameters.addAll(values);
        return probe;
      }
    }
    return null;
  }

  private Probe byKey(int row, List<String> key, List<@Nullable Object> values)
      throws SQLException {
    Probe probe = new Probe(row, new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < key.size(); i++) {
      List<String> any = comparisonsOf(key.get(i));
      probe.conditions.add("(" + String.join(" OR ", any) + ")");
      probe.parameters.addAll(Collections.nCopies(any.size(), values.get(i)));
    }
    return probe;
  }

  private List<String> comparisonsOf(String column) throws SQLException {
    List<String> any = comparisons.get(column);
    if (any == null) {
      String equal = Queries.quote(column) + " = " + dialect.placeholderFor(table.column(column));
      List<String> collations = dialect.uniqueCollations(connection, table.name(), column);
      any =
          collations.isEmpty()
              ? List.of(equal)
              : collations.stream().map(collation -> equal + " COLLATE " + collation).toList();
      comparisons.put(column, any);
    }
    return any;
  }

  private int[] find(List<Probe> probes) throws SQLException {
    int widest = probes.stream().mapToInt(probe -> probe.parameters.size()).reduce(1, Math::max);
    int step = Math.clamp(PARAMETERS_PER_QUERY / widest, 1, ROWS_PER_QUERY);
    IntStream.Builder found = IntStream.builder();
    for (int start = 0; start < probes.size(); start += step) {
      List<Probe> part = probes.subList(start, Math.min(probes.size(), start + step));
      try (PreparedStatement query = connection.prepareStatement(queryFor(part))) {
        bind(part, query);
        try (ResultSet places = query.executeQuery()) {
          while (places.next()) {
            found.add(part.get(places.getInt(1)).row());
          }
        }
      }
    }
    return found.build().sorted().distinct().toArray();
  }

  /** It gives the place of each probe that finds a row. */
  private String queryFor(List<Probe> probes) {
    String from = " FROM " + table.sql() + " WHERE ";
    return IntStream.range(0, probes.size())
        .mapToObj(i -> "SELECT " + i + from + String.join(" AND ", probes.get(i).conditions))
        .collect(joining(" UNION ALL "));
  }

  private void bind(List<Probe> probes, PreparedStatement query) throws SQLException {
    int index = 1;
    for (Probe probe : probes) {
      for (Object parameter : probe.parameters) {
        dialect.bind(query, index++, parameter);
      }
    }
  }
}
