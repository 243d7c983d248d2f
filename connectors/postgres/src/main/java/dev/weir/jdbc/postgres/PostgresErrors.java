package dev.weir.jdbc.postgres;

import dev.weir.api.error.Cause;
import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Projection;
import dev.weir.api.error.RecoveryHint;

/** The PostgreSQL source's own error codes. */
public final class PostgresErrors implements ErrorCatalog {
  @Cause(
      "The replication slot was dropped or invalidated, or no longer matches the pipeline's"
          + " checkpoint or tables.")
  public static final ErrorDescriptor CHANGES_LOST =
      new ErrorDescriptor(
          "postgres.changes.lost",
          RecoveryHint.OPERATOR_ACTION,
          Projection.DATA_LOSS,
          "Some changes can no longer be read from PostgreSQL",
          "Run once with --from-start to copy the tables again; rows deleted meanwhile then stay in"
              + " the sink. To empty the sink's tables first, set on_changes_lost to truncate.");

  @Cause(
      "Another pipeline has the same slot, or the server has not yet noticed that this"
          + " one's last session is gone.")
  public static final ErrorDescriptor SLOT_IN_USE =
      new ErrorDescriptor(
          "postgres.slot.in_use",
          RecoveryHint.BACKOFF,
          Projection.WRONG_STATE,
          "Another session is reading the replication slot",
          "Stop the other reader, or give this pipeline a slot of its own. The session of a"
              + " process that has vanished ends after its request_timeout.");

  @Cause(
      "wal_level is not logical, a table is a view, is unlogged or has no replica identity,"
          + " or the publication does not suit.")
  public static final ErrorDescriptor NOT_REPLICABLE =
      new ErrorDescriptor(
          "postgres.replication.unavailable",
          RecoveryHint.NEVER,
          Projection.CONFIGURATION,
          "The server, table or publication is not set up for logical replication",
          "Change it as the reason says.");
}
