package dev.weir.jdbc;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.SinkContext;
import dev.weir.jdbc.client.Queries;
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
    try {
      Connection database = connection;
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
      Connection open = connection;
      reusable =
          failure.failureClass() == FailureClass.RECORD
              && open != null
              && succeeds(open::rollback)
              && succeeds(() -> open.setAutoCommit(true));
      throw failure;
    } catch (WeirException e) {
      throw e.with(ErrorField.RESOURCE, settings.table());
    } finally {
      if (!reusable) {
        close();
      }
    }
  }

  @Override
  public void close() {
    Connection database = connection;
    connection = null;
    // A failure does no harm: committed work is durable, and the database rolls back the rest.
    if (database != null) {
      succeeds(database::close);
    }
  }

  interface Action {
    void run() throws SQLException;
  }

  /**
   * Runs the writes in a savepoint. If the database rejects them, rolls them back and returns the
   * record error.
   *
   * @throws SQLException unless a row is at fault and the transaction can continue
   */
  static @Nullable WeirException inSavepoint(TargetTable table, Action writes) throws SQLException {
    Connection connection = table.connection();
    Queries.execute(connection, "SAVEPOINT part");
    WeirException rejection = null;
    try {
      writes.run();
    } catch (SQLException failure) {
      rejection = table.dialect().classify(failure);
      // The rollback fails if a trigger or a conflict clause has ended the whole transaction.
      if (rejection.failureClass() != FailureClass.RECORD
          || !succeeds(() -> Queries.execute(connection, "ROLLBACK TO part"))) {
        throw failure;
      }
    }
    Queries.execute(connection, "RELEASE part");
    return rejection;
  }

  private static boolean succeeds(Action action) {
    try {
      action.run();
      return true;
    } catch (SQLException _) {
      return false;
    }
  }
}
