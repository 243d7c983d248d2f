package dev.weir.jdbc;

import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.jdbc.client.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Undoes a part of a transaction that the database rejects. */
final class Savepoint {
  private Savepoint() {}

  interface Writes {
    void run() throws SQLException;
  }

  /**
   * Runs the writes in a savepoint. If the database rejects them, rolls them back and returns the
   * record error.
   *
   * @throws SQLException unless a row is at fault and the transaction can continue
   */
  static @Nullable WeirException attempt(TargetTable table, Writes writes) throws SQLException {
    Connection connection = table.connection();
    Queries.execute(connection, "SAVEPOINT part");
    WeirException rejection = null;
    try {
      writes.run();
    } catch (SQLException failure) {
      rejection = table.dialect().classify(failure);
      if (rejection.failureClass() != FailureClass.RECORD || !rollBack(connection)) {
        throw failure;
      }
    }
    Queries.execute(connection, "RELEASE part");
    return rejection;
  }

  /** Returns false if a trigger or a conflict clause has rolled back the whole transaction. */
  private static boolean rollBack(Connection connection) {
    try {
      Queries.execute(connection, "ROLLBACK TO part");
      return true;
    } catch (SQLException _) {
      return false;
    }
  }
}
