package dev.weir.jdbc;

import dev.weir.api.error.WeirException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes one batch to SQLite with multi-row INSERTs, which are prepared once for each list of
 * columns.
 *
 * <p>The second attempt runs each statement in a savepoint, and retries the rows of a failed
 * statement one by one.
 */
final class SqliteInserts implements AutoCloseable {
  private static final int MAX_STATEMENTS = 256;

  /** Parameters per statement: enough to amortise running it, and few enough to compile fast. */
  private static final int PARAMETERS = 512;

  private final TargetTable table;
  private final InsertBatch batch;
  private final Map<Insert, PreparedStatement> prepared = new HashMap<>();

  /** The values of the buffered rows. {@link #indexes} has those rows' indexes in the batch. */
  private final @Nullable Object[] values;

  private final int[] indexes = new int[PARAMETERS];
  private final boolean usesSavepoints;

  private record Insert(List<JdbcColumn> columns, int rows) {}

  SqliteInserts(TargetTable table, InsertBatch batch) {

    this.table = table;
    this.batch = batch;
    this.usesSavepoints = batch.firstFailure() != null;
    this.values = new Object[Math.max(PARAMETERS, table.layout().columns().size())];
  }

  void write() throws SQLException {
    for (InsertBatch.Run run : batch.runs()) {
      JdbcColumn[] columns = run.columns().toArray(JdbcColumn[]::new);
      int rowsPerStatement = columns.length == 0 ? 1 : Math.max(1, PARAMETERS / columns.length);
      int next = run.start();
      while (next < run.end()) {
        int buffered = 0;
        for (; buffered < rowsPerStatement && next < run.end(); next++) {
          buffered += batch.isAccepted(next) && bufferRow(next, columns, buffered) ? 1 : 0;
        }
        if (buffered < rowsPerStatement || execute(run, 0, rowsPerStatement) != null) {
          executeOneByOne(run, buffered);
        }
      }
    }
  }

  /** Buffers a row's values, or rejects the row and returns false if SQLite would change one. */
  private boolean bufferRow(int index, JdbcColumn[] columns, int slot) {
    try {
      for (int i = 0; i < columns.length; i++) {
        values[slot * columns.length + i] = columns[i].parameter(batch.valueAt(index, i));
      }
      indexes[slot] = index;
      return true;
    } catch (WeirException failure) {
      batch.reject(index, failure);
      return false;
    }
  }

  private void executeOneByOne(InsertBatch.Run run, int buffered) throws SQLException {
    for (int slot = 0; slot < buffered; slot++) {
      WeirException rejection = execute(run, slot, 1);
      if (rejection != null) {
        batch.reject(indexes[slot], rejection);
      }
    }
  }

  /** Inserts these buffered rows. If the database rejects them, undoes them and returns why. */
  private @Nullable WeirException execute(InsertBatch.Run run, int first, int rows)
      throws SQLException {
    PreparedStatement statement = statementFor(run, rows);
    int width = run.columns().size();
    for (int i = 0; i < rows * width; i++) {
      statement.setObject(i + 1, values[first * width + i]);
    }
    if (!usesSavepoints) {
      statement.executeUpdate();
      return null;
    }
    return Transactions.inSavepoint(table, statement::executeUpdate);
  }

  private PreparedStatement statementFor(InsertBatch.Run run, int rows) throws SQLException {
    Insert insert = new Insert(run.columns(), rows);
    PreparedStatement statement = prepared.get(insert);
    // The driver may close a statement that has failed.
    if (statement == null || statement.isClosed()) {
      if (prepared.size() == MAX_STATEMENTS) {
        close();
      }
      List<String> names = JdbcColumn.namesOf(run.columns());
      statement =
          table
              .connection()
              .prepareStatement(SqlText.insert(table.sql(), names, rows, table.key()));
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
