package dev.weir.jdbc.client;

import dev.weir.api.error.Cause;
import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Projection;
import dev.weir.api.error.RecoveryHint;

/** The error codes that the JDBC sink and the PostgreSQL source share. */
public final class JdbcErrors implements ErrorCatalog {
  @Cause(
      "A lock was held for longer than the sink waits, or the server ended the transaction"
          + " for a deadlock or a conflict.")
  public static final ErrorDescriptor DATABASE_LOCKED =
      new ErrorDescriptor(
          "storage.database.locked",
          RecoveryHint.BACKOFF,
          Projection.SATURATED,
          "Another connection has locked the database",
          "End the other program's transaction.");
}
