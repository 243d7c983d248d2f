package dev.weir.jdbc;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The statements of one transaction: one for each set of fields, so that the database itself fills
 * in those that are absent.
 */
final class Inserts implements AutoCloseable {
  private static final int MAX_STATEMENTS = 256;

  private final Connection connection;
  private final String tableName;
  private final TargetTable table;
  private final Map<FieldNames, Insert> prepared = new HashMap<>();

  Inserts(Connection connection, String tableName, TargetTable table) {
    this.connection = connection;
    this.tableName = tableName;
    this.table = table;
  }

  /** The statement that writes this row, ready to run. Fails as {@link TargetTable#columnsFor}. */
  PreparedStatement bind(Row row) throws SQLException {
    Insert insert = prepared.get(row.names());
    // A driver may close a statement that has failed.
    if (insert == null || insert.statement().isClosed()) {
      insert = prepare(row.names());
    }
    for (int i = 0; i < row.size(); i++) {
      insert.statement().setObject(i + 1, parameter(insert.columns().get(i), row.valueAt(i)));
    }
    return insert.statement();
  }

  private static @Nullable Object parameter(Column column, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    if (!column.field().type().valueClass().isInstance(value)) {
      throw Errors.SCHEMA_MISMATCH
          .because("the column's type has changed")
          .with(ErrorField.FIELD, column.name());
    }
    try {
      return column.toParameter().apply(value);
    } catch (WeirException e) {
      throw e.within(column.name());
    }
  }

  private Insert prepare(FieldNames names) throws SQLException {
    if (prepared.size() == MAX_STATEMENTS) {
      close();
    }
    List<Column> columns = table.columnsFor(names);
    String sql = Sql.insert(tableName, columns.stream().map(Column::name).toList(), table.key());
    Insert insert = new Insert(connection.prepareStatement(sql), columns);
    prepared.put(names, insert);
    return insert;
  }

  @Override
  public void close() throws SQLException {
    for (Insert insert : prepared.values()) {
      insert.statement().close();
    }
    prepared.clear();
  }

  private record Insert(PreparedStatement statement, List<Column> columns) {}
}
