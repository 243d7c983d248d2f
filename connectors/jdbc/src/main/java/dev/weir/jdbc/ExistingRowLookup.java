package dev.weir.jdbc;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.jdbc.client.Queries;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds which rows of a batch are already in the table, within one transaction. Keys are compared
 * as in an upsert: converted to their columns' types, and with the collations of the unique
 * indexes.
 */
final class ExistingRowLookup {
  /** SQLite takes at most 500 terms in a compound query. */
  private static final int ROWS_PER_QUERY = 100;

  private static final int PARAMETERS_PER_QUERY = 10_000;

  private final TargetTable table;

  /** For each column of a key, the conditions of which one must hold. Each has one parameter. */
  private final Map<String, List<String>> comparisons = new HashMap<>();

  /** The conditions that find one row of the batch. */
  private record RowQuery(int row, List<String> conditions, List<@Nullable Object> parameters) {}

  ExistingRowLookup(TargetTable table) {

    this.table = table;
  }

  /** Returns the indexes of the rows whose upsert may replace an existing row. */
  int[] withExistingKeys(List<Row> rows) throws SQLException {
    if (!table.existedBefore()) {
      return new int[0];
    }
    // A view or row security may hide the row that an upsert would replace.
    if (!table.layout().plain()) {
      return IntStream.range(0, rows.size()).toArray();
    }
    List<RowQuery> lookups = new ArrayList<>();
    for (int row = 0; row < rows.size(); row++) {
      try {
        lookups.add(byKey(row, table.key(), table.keyParameters(rows.get(row))));
      } catch (WeirException failure) {
        // A key that its columns cannot hold replaces nothing, because the write rejects it.
        InsertBatch.requireRecordError(failure);
      }
    }
    return find(lookups);
  }

  /**
   * Returns the candidates that are identical to a stored row, and that fill all columns of a
   * unique index. Without such an index, two identical rows are not copies.
   */
  int[] copiesAmong(List<Row> rows, int... candidates) throws SQLException {
    if (candidates.length == 0) {
      return candidates;
    }
    Collection<List<String>> keys = table.dialect().uniqueKeys(table.connection(), table.name());
    List<RowQuery> lookups = new ArrayList<>();
    for (int row : candidates) {
      try {
        byValues(row, rows.get(row), keys).ifPresent(lookups::add);
      } catch (WeirException _) {
        // A row that does not fit the table is not a copy. Writing it reports the error.
      }
    }
    return find(lookups);
  }

  private Optional<RowQuery> byValues(int index, Row row, Collection<List<String>> keys)
      throws SQLException {
    List<JdbcColumn> columns = table.columnsFor(row.names());
    List<@Nullable Object> values = new ArrayList<>();
    Map<String, @Nullable Object> byColumn = new HashMap<>();
    for (JdbcColumn column : columns) {
      values.add(column.parameter(row.valueAt(values.size())));
      byColumn.put(column.name(), values.getLast());
    }
    for (List<String> key : keys) {
      List<@Nullable Object> parts = new ArrayList<>();
      key.forEach(column -> parts.add(byColumn.get(column)));
      if (!parts.contains(null)) {
        RowQuery lookup = byKey(index, key, parts);
        lookup.conditions.add(table.dialect().sameValuesCondition(columns));
        lookup.parameters.addAll(values);
        return Optional.of(lookup);
      }
    }
    return Optional.empty();
  }

  private RowQuery byKey(int row, List<String> key, List<@Nullable Object> values)
      throws SQLException {
    RowQuery lookup = new RowQuery(row, new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < key.size(); i++) {
      List<String> alternatives = comparisonsOf(key.get(i));
      lookup.conditions.add("(" + String.join(" OR ", alternatives) + ")");
      lookup.parameters.addAll(Collections.nCopies(alternatives.size(), values.get(i)));
    }
    return lookup;
  }

  private List<String> comparisonsOf(String column) throws SQLException {
    List<String> alternatives = comparisons.get(column);
    if (alternatives == null) {
      String equal =
          Queries.quote(column) + " = " + table.dialect().placeholderFor(table.column(column));
      List<String> collations =
          table.dialect().uniqueCollations(table.connection(), table.name(), column);
      alternatives =
          collations.isEmpty()
              ? List.of(equal)
              : collations.stream().map(collation -> equal + " COLLATE " + collation).toList();
      comparisons.put(column, alternatives);
    }
    return alternatives;
  }

  private int[] find(List<RowQuery> lookups) throws SQLException {
    int widest = lookups.stream().mapToInt(lookup -> lookup.parameters.size()).reduce(1, Math::max);
    int step = Math.clamp(PARAMETERS_PER_QUERY / widest, 1, ROWS_PER_QUERY);
    IntStream.Builder found = IntStream.builder();
    for (int start = 0; start < lookups.size(); start += step) {
      StringJoiner sql = new StringJoiner(" UNION ALL ");
      List<@Nullable Object> parameters = new ArrayList<>();
      for (int i = start; i < Math.min(lookups.size(), start + step); i++) {
        String condition = String.join(" AND ", lookups.get(i).conditions);
        sql.add("SELECT " + (i - start) + " FROM " + table.sql() + " WHERE " + condition);
        parameters.addAll(lookups.get(i).parameters);
      }
      try (PreparedStatement query = table.connection().prepareStatement(sql.toString())) {
        table.dialect().bind(query, parameters);
        try (ResultSet positions = query.executeQuery()) {
          while (positions.next()) {
            found.add(lookups.get(start + positions.getInt(1)).row);
          }
        }
      }
    }
    return found.build().sorted().distinct().toArray();
  }
}
