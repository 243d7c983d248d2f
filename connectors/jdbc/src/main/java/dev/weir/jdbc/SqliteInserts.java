package dev.weir.jdbc;

import dev.weir.api.error.WeirException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes one batch to SQLite, many rows to a statement. Each list of columns has its own
 * statements.
 *
 * <p>The second attempt puts a savepoint around each statement, and the rows of a statement that
 * fails go one by one.
 */
final class SqliteInserts implements AutoCloseable {
  private static final int MAX_STATEMENTS = 256;

  /** Enough to spread the cost of running a statement. More would take longer to compile. */
  private static final int PARAMETERS = 512;

  private final Connection connection;
  private final Dialect dialect;
  private final TargetTable table;
  private final Batch batch;
  private final Map<Insert, PreparedStatement> prepared = new HashMap<>();

  /** The values of the rows that wait for a statement, and those rows' indexes in the batch. */
  private final @Nullable Object[] values;

  private final int[] indexes = new int[PARAMETERS];
  private final boolean careful;

  private record Insert(List<Column> columns, int rows) {}

  SqliteInserts(Connection connection, Dialect dialect, TargetTable table, Batch batch) {
    this.connection = connection;
    this.dialect = dialect;
    this.table = table;
    this.batch = batch;
    this.careful = batch.earlierRefusal() != null;
    this.values = new Object[Math.max(PARAMETERS, table.layout().columns().size())];
  }

  void write() throws SQLException {
    for (Batch.Run run : batch.runs()) {
      Column[] columns = run.columns().toArray(Column[]::new);
      int full = columns.length == 0 ? 1 : Math.max(1, PARAMETERS / columns.length);
      int next = run.start();
      while (next < run.end()) {
        int waiting = 0;
        for (; waiting < full && next < run.end(); next++) {
          waiting += batch.isPlaced(next) && take(next, columns, waiting) ? 1 : 0;
        }
        if (waiting < full || execute(run, 0, full) != null) {
          executeSingly(run, waiting);
        }
      }
    }
  }

  /** Puts a row's values in line, unless one of them would be changed. */
  private boolean take(int index, Column[] columns, int place) {
    try {
      for (int i = 0; i < columns.length; i++) {
        values[place * columns.length + i] = columns[i].parameter(batch.valueAt(index, i));
      }
      indexes[place] = index;
      return true;
    } catch (WeirException failure) {
      batch.reject(index, failure);
      return false;
    }
  }

  private void executeSingly(Batch.Run run, int waiting) throws SQLException {
    for (int place = 0; place < waiting; place++) {
      WeirException rejection = execute(run, place, 1);
      if (rejection != null) {
        batch.reject(indexes[place], rejection);
      }
    }
  }

  /** Returns why these waiting rows were refused, if they were and have left no trace. */
  private @Nullable WeirException execute(Batch.Run run, int first, int rows) throws SQLException {
    PreparedStatement statement = statementFor(run, rows);
    int width = run.columns().size();
    for (int i = 0; i < rows * width; i++) {
      statement.setObject(i + 1, values[first * width + i]);
    }
    if (!careful) {
      statement.executeUpdate();
      return null;
    }
    return SqlText.tryInSavepoint(connection, dialect, statement::executeUpdate);
  }

  private PreparedStatement statementFor(Batch.Run run, int rows) throws SQLException {
    Insert insert = new Insert(run.columns(), rows);
    PreparedStatement statement = prepared.get(insert);
    // The driver may close a statement that has failed.
    if (statement == null || statement.isClosed()) {
      if (prepared.size() == MAX_STATEMENTS) {
        close();
      }
      List<String> names = Column.namesOf(run.columns());
      statement =
          connection.prepareStatement(SqlText.insert(table.sql(), names, rows, table.key()));
      prepared.put(insert, statement);
    }
    return statement;
  }

  @Override
  public void close() throws SQLException {
    for (PreparedStatement statement : prepared.values()) {
      statement.close();
    }
    prepared.clear();
  }
}
