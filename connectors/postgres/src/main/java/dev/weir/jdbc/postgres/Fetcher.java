package dev.weir.jdbc.postgres;

import dev.weir.api.Metrics;
import dev.weir.api.source.SourceContext;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The fetching thread's work in a run: the snapshot that is due, if any, and then the changes. */
final class Fetcher {
  private static final long MAX_UPKEEP_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final PostgresSourceSettings settings;
  private final Metrics metrics;
  private final Session queries;
  private final Session replication;
  private final Subscription subscription;
  private final @Nullable Snapshot snapshot;
  private final Progress start;
  private final long endLsn;
  private final Metrics.Gauge heldBytes;
  private long upkeepAtNanos = System.nanoTime();

  /** Does all that can refuse a run, on the worker's thread. Blocks. */
  Fetcher(
      PostgresSourceSettings settings,
      SourceContext context,
      Session queries,
      Session replication,
      ProgressFile file) {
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
    Progress progress = subscription.establish(file, database);
    List<SourceTable> due = dueTables(progress);
    this.snapshot = due.isEmpty() ? null : Snapshot.begin(replication, settings, due);
    if (snapshot != null) {
      for (SourceTable table : due) {
        progress = progress.with(table, progress.copyOf(table).attemptedAt(snapshot.lsn()));
      }
    }
    this.start = progress;
    file.save(start);
    this.endLsn =
        settings.until() == PostgresSourceSettings.Until.END
            ? subscription.slot().endOfLog()
            : Long.MAX_VALUE;
    this.heldBytes =
        metrics.gauge(
            "etl_postgres_slot_held_bytes", "Log that the server keeps for the slot", Map.of());
  }

  /** Where it starts, which is saved. */
  Progress start() {
    return start;
  }

  /** Ends only by throwing, or once the feed is closed. */
  void run(Feed feed, LongSupplier committedLsn) {
    if (snapshot != null) {
      snapshot.copyInto(
          feed, table -> start.copyOf(table).stage() == Progress.Stage.STALE, this::upkeep);
    }
    Relations relations =
        new Relations(new Catalog(queries, settings), subscription.tables(), start);
    ChangeDecoder decoder =
        new ChangeDecoder(feed, start.lsn(), relations, new RowLookup(queries, settings), metrics);
    Duration timeout = settings.requestTimeout();
    new ChangeStream(replication, subscription, feed, decoder, committedLsn, this::upkeep, timeout)
        .run(endLsn);
  }

  private List<SourceTable> dueTables(Progress progress) {
    return subscription.tables().stream()
        .filter(table -> progress.copyOf(table).stage() != Progress.Stage.DONE)
        .toList();
  }

  /** It also keeps the session for queries from being dropped as idle. */
  private void upkeep() {
    if (System.nanoTime() - upkeepAtNanos >= 0) {
      subscription.requireUnchanged(start);
      subscription.slot().state().ifPresent(slot -> heldBytes.set((double) slot.heldBytes()));
      upkeepAtNanos =
          System.nanoTime()
              + Math.min(MAX_UPKEEP_INTERVAL_NANOS, settings.requestTimeout().toNanos() / 2);
    }
  }
}
