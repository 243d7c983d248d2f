package dev.weir.jdbc.postgres;

import dev.weir.api.Metrics;
import dev.weir.api.source.SourceContext;
import dev.weir.jdbc.postgres.PostgresCheckpoint.SnapshotStage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The fetch thread's work: it takes any pending snapshot, and then streams changes. */
final class ChangeFetcher {
  private static final long MAX_MAINTENANCE_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final PostgresSourceSettings settings;
  private final Metrics metrics;
  private final PostgresSession queries;
  private final PostgresSession replication;
  private final Subscription subscription;
  private final @Nullable TableSnapshot snapshot;
  private final PostgresCheckpoint start;
  private final long endLsn;
  private final Metrics.Gauge heldBytes;
  private long nextMaintenanceNanos = System.nanoTime();

  /** Sets up replication and saves the starting checkpoint. Blocks the worker's thread. */
  ChangeFetcher(
      PostgresSourceSettings settings,
      SourceContext context,
      PostgresSession queries,
      PostgresSession replication,
      PostgresCheckpointFile file) {
    this.settings = settings;
    this.metrics = context.metrics();
    this.queries = queries;
    this.replication = replication;
    this.subscription = new Subscription(queries, settings, context.pipeline());
    String database =
        replication
            .query(
                "IDENTIFY_SYSTEM", row -> row.getString("systemid") + "/" + row.getString("dbname"))
            .getFirst();
    PostgresCheckpoint checkpoint = subscription.establish(file, database);
    List<SourceTable> pending = tablesToCopy(checkpoint);
    this.snapshot = pending.isEmpty() ? null : TableSnapshot.begin(replication, settings, pending);
    if (snapshot != null) {
      for (SourceTable table : pending) {
        checkpoint = checkpoint.with(table, checkpoint.stateOf(table).attemptedAt(snapshot.lsn()));
      }
    }
    this.start = checkpoint;
    file.save(start);
    this.endLsn =
        settings.until() == PostgresSourceSettings.Until.END
            ? subscription.slot().endOfLog()
            : Long.MAX_VALUE;
    this.heldBytes =
        metrics.gauge(
            "etl_postgres_slot_held_bytes", "Log that the server keeps for the slot", Map.of());
  }

  PostgresCheckpoint start() {
    return start;
  }

  /** Runs until the queue is closed, or throws. */
  void run(ChangeQueue queue) {
    if (snapshot != null) {
      snapshot.copyInto(
          queue, table -> start.stateOf(table).stage() == SnapshotStage.STALE, this::maintain);
    }
    Relations relations =
        new Relations(new Catalog(queries, settings), subscription.tables(), start);
    ChangeDecoder decoder =
        new ChangeDecoder(queue, start.lsn(), relations, new RowLookup(queries, settings), metrics);
    Duration timeout = settings.requestTimeout();
    new ReplicationStream(replication, subscription, queue, decoder, this::maintain, timeout)
        .run(endLsn);
  }

  private List<SourceTable> tablesToCopy(PostgresCheckpoint checkpoint) {
    return subscription.tables().stream()
        .filter(table -> checkpoint.stateOf(table).stage() != SnapshotStage.DONE)
        .toList();
  }

  /** Rechecks the tables and updates the metric. It also keeps the query connection alive. */
  private void maintain() {
    if (System.nanoTime() - nextMaintenanceNanos >= 0) {
      subscription.requireUnchanged(start);
      subscription.slot().state().ifPresent(slot -> heldBytes.set((double) slot.heldBytes()));
      nextMaintenanceNanos =
          System.nanoTime()
              + Math.min(MAX_MAINTENANCE_INTERVAL_NANOS, settings.requestTimeout().toNanos() / 2);
    }
  }
}
