package dev.weir.jdbc;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.SimpleSink;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes each batch in one transaction, against the table as it is then. A transaction that fails
 * takes its connection with it, so nothing of it is left for the next.
 */
final class JdbcWriter implements SimpleSink.Writer {
  private final JdbcSettings settings;
  private final Dialect dialect;
  private final Type.Struct recordType;

  // Volatile, because the run may end while a write is under way.
  private volatile @Nullable Connection connection;

  JdbcWriter(JdbcSettings settings, Dialect dialect, Type.Struct recordType) {
    this.settings = settings;
    this.dialect = dialect;
    this.recordType = recordType;
  }

  @Override
  public Type.Struct columns() {
    return inTransaction((_, table) -> table.struct());
  }

  @Override
  public boolean ignoresUnknownFields() {
    return settings.ignoreUnknownFields();
  }

  /** Savepoints are slow, so a batch is first tried without them. */
  @Override
  public WriteResult write(List<Row> rows, String token) {
    WriteResult result = attempt(rows, false);
    return result instanceof WriteResult.SomeRowRejected ? attempt(rows, true) : result;
  }

  private WriteResult attempt(List<Row> rows, boolean withSavepoints) {
    try {
      return inTransaction((database, table) -> insert(rows, database, table, withSavepoints));
    } catch (WeirException failure) {
      if (failure.failureClass() == FailureClass.RECORD) {
        return new WriteResult.SomeRowRejected(failure);
      }
      if (failure.descriptor().equals(Errors.SCHEMA_MISMATCH)) {
        return new WriteResult.TableChanged(failure);
      }
      throw failure;
    }
  }

  private WriteResult insert(
      List<Row> rows, Connection database, TargetTable table, boolean withSavepoints)
      throws SQLException {
    Map<Integer, WeirException> rejected = new HashMap<>();
    try (Inserts inserts = new Inserts(database, settings.table(), table)) {
      for (int i = 0; i < rows.size(); i++) {
        try {
          execute(inserts.bind(rows.get(i)), database, withSavepoints);
        } catch (WeirException failure) {
          if (failure.failureClass() != FailureClass.RECORD) {
            throw failure;
          }
          rejected.put(i, failure.with(ErrorField.RESOURCE, settings.table()));
        }
      }
    }
    return new WriteResult.RowsRejected(rejected);
  }

  /**
   * @throws WeirException if the row failed and left no trace
   * @throws SQLException if the transaction cannot go on
   */
  private void execute(PreparedStatement insert, Connection database, boolean withSavepoint)
      throws SQLException {
    if (!withSavepoint) {
      insert.executeUpdate();
      return;
    }
    Sql.execute(database, "SAVEPOINT one_row");
    try {
      insert.executeUpdate();
    } catch (SQLException rejection) {
      undoRow(database, rejection);
      throw dialect.classify(rejection);
    }
    Sql.execute(database, "RELEASE one_row");
  }

  private static void undoRow(Connection database, SQLException rejection) throws SQLException {
    try {
      Sql.execute(database, "ROLLBACK TO one_row");
      Sql.execute(database, "RELEASE one_row");
    } catch (SQLException e) {
      // A trigger or a conflict clause has rolled back the whole transaction.
      rejection.addSuppressed(e);
      throw rejection;
    }
  }

  private <T> T inTransaction(Work<T> work) {
    boolean committed = false;
    try {
      Connection database = connected();
      database.setAutoCommit(false);
      T result = work.run(database, new TargetTable(database, settings, dialect, recordType));
      database.setAutoCommit(true);
      committed = true;
      return result;
    } catch (SQLException e) {
      throw dialect.classify(e).with(ErrorField.RESOURCE, settings.table());
    } catch (WeirException e) {
      throw e.with(ErrorField.RESOURCE, settings.table());
    } finally {
      if (!committed) {
        close();
      }
    }
  }

  private Connection connected() throws SQLException {
    Connection database = connection;
    if (database == null) {
      database = dialect.connect(settings);
      connection = database;
    }
    return database;
  }

  @Override
  public void close() {
    Connection database = connection;
    connection = null;
    try {
      if (database != null) {
        database.close();
      }
    } catch (SQLException _) {
      // What was committed is durable, and the rest is rolled back.
    }
  }

  private interface Work<T> {
    T run(Connection database, TargetTable table) throws SQLException;
  }
}
