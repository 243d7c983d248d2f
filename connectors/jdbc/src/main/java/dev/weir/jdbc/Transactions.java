package dev.weir.jdbc;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.SinkContext;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Runs transactions on the sink's one connection. A failure that is not a row's fault closes the
 * connection, so the next transaction opens a new one.
 */
final class Transactions implements AutoCloseable {
  private final JdbcSettings settings;
  private final Dialect dialect;
  private final SinkContext context;

  // Volatile, because another thread may close the sink during a write.
  private volatile @Nullable Connection connection;

  interface Work<T> {
    T run(TargetTable table) throws SQLException;
  }

  Transactions(JdbcSettings settings, Dialect dialect, SinkContext context) {
    this.settings = settings;
    this.dialect = dialect;
    this.context = context;
  }

  /** Reads the table's current definition, runs {@code work} on it, and commits. */
  <T> T run(Work<T> work) {
    boolean reusable = false;
    Connection database = connection;
    try {
      if (database == null) {
        database = dialect.connect(settings, context.isCheck());
        connection = database;
      }
      database.setAutoCommit(false);
      T result = work.run(new TargetTable(database, settings, dialect, context));
      database.setAutoCommit(true);
      reusable = true;
      return result;
    } catch (SQLException e) {
      WeirException failure = dialect.classify(e).with(ErrorField.RESOURCE, settings.table());
      // Keep the connection after a bad row, because isolating it may take many transactions.
      reusable =
          failure.failureClass() == FailureClass.RECORD && database != null && rollBack(database);
      throw failure;
    } catch (WeirException e) {
      throw e.with(ErrorField.RESOURCE, settings.table());
    } finally {
      if (!reusable) {
        close();
      }
    }
  }

  private static boolean rollBack(Connection database) {
    try {
      database.rollback();
      database.setAutoCommit(true);
      return true;
    } catch (SQLException _) {
      return false;
    }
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
      // Committed work is durable, and the database rolls back the rest.
    }
  }
}
