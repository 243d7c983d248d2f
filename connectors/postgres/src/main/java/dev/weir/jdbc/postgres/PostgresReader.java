package dev.weir.jdbc.postgres;

import dev.weir.api.Metrics;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceContext;
import dev.weir.api.source.SourceReader;
import dev.weir.jdbc.client.Queries;
import dev.weir.jdbc.postgres.PostgresCheckpoint.SnapshotStage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sets up replication, starts the fetch thread, and gives the worker what that thread enqueues. */
final class PostgresReader implements SourceReader {
  /** How long closing waits for the fetch thread to confirm the last commit to the server. */
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

  private static final long MAX_MAINTENANCE_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final PostgresSourceSettings settings;
  private final SourceContext context;
  private final List<PostgresSession> sessions = new ArrayList<>();

  /** Null in a preview, which saves nothing. */
  private final @Nullable PostgresCheckpointFile file;

  private final ChangeQueue queue;
  private final Thread thread;
  private volatile @Nullable WeirException failure;
  private long nextMaintenanceNanos = System.nanoTime();

  /** The fetch thread's work, which runs until the queue is closed, and where it starts. */
  private record Fetch(PostgresCheckpoint start, Runnable work) {}

  PostgresReader(PostgresSourceSettings settings, SourceContext context) {
    this.settings = settings;
    this.context = context;
    this.file = context.isPreview() ? null : new PostgresCheckpointFile(context.stateDirectory());
    PostgresSession queries = PostgresSession.forQueries(settings);
    sessions.add(queries);
    try {
      Fetch fetch = file == null ? preparePreview(queries) : prepareReplication(queries, file);
      Lane lane = new Lane(settings.slotOf(context.pipeline()), "");
      this.queue = new ChangeQueue(lane, fetch.start, context.workerBudgetBytes());
      String name = "weir-" + context.pipeline() + "-postgres";
      this.thread = Thread.ofPlatform().name(name).daemon().start(() -> run(fetch.work));
    } catch (RuntimeException e) {
      sessions.forEach(PostgresSession::close);
      throw e;
    }
  }

  private Fetch preparePreview(PostgresSession queries) {
    TableSnapshot snapshot = TableSnapshot.forPreview(queries, settings);
    Runnable work =
        () -> {
          snapshot.copyInto(queue, _ -> false, () -> {});
          queue.end();
        };
    return new Fetch(PostgresCheckpoint.NONE, work);
  }

  /** Begins any pending snapshot, and saves the starting checkpoint. */
  private Fetch prepareReplication(PostgresSession queries, PostgresCheckpointFile checkpoints) {
    PostgresSession replication = PostgresSession.forReplication(settings);
    sessions.add(replication);
    Subscription subscription = new Subscription(queries, settings, context.pipeline());
    Queries.RowMapper<String> identity =
        row -> row.getString("systemid") + "/" + row.getString("dbname");
    String database = replication.query("IDENTIFY_SYSTEM", identity).getFirst();
    PostgresCheckpoint stored = subscription.establish(checkpoints, database);
    List<SourceTable> pending =
        subscription.tables().stream()
            .filter(table -> stored.stateOf(table).stage() != SnapshotStage.DONE)
            .toList();
    TableSnapshot snapshot =
        pending.isEmpty() ? null : TableSnapshot.begin(replication, settings, pending);
    PostgresCheckpoint start =
        snapshot == null ? stored : stored.withSnapshotBegun(pending, snapshot.lsn());
    checkpoints.save(start);
    boolean isFinite = settings.until() == PostgresSourceSettings.Until.END;
    long endLsn = isFinite ? subscription.slot().endOfLog() : Long.MAX_VALUE;
    Metrics metrics = context.metrics();
    Metrics.Gauge heldBytes =
        metrics.gauge(
            "etl_postgres_slot_held_bytes", "Log that the server keeps for the slot", Map.of());
    Runnable maintenance = () -> maintain(subscription, start, heldBytes);
    Relations relations =
        new Relations(new Catalog(queries, settings), subscription.tables(), start);
    RowLookup lookup = new RowLookup(queries, settings);
    Duration timeout = settings.requestTimeout();
    Runnable work =
        () -> {
          if (snapshot != null) {
            snapshot.copyInto(
                queue, table -> start.stateOf(table).stage() == SnapshotStage.STALE, maintenance);
          }
          ChangeDecoder decoder = new ChangeDecoder(queue, start.lsn(), relations, lookup, metrics);
          new ReplicationStream(replication, subscription, queue, decoder, maintenance, timeout)
              .run(endLsn);
        };
    return new Fetch(start, work);
  }

  /** Rechecks the tables and updates the metric. It also keeps the query connection alive. */
  private void maintain(
      Subscription subscription, PostgresCheckpoint start, Metrics.Gauge heldBytes) {
    if (System.nanoTime() - nextMaintenanceNanos >= 0) {
      subscription.requireUnchanged(start);
      subscription.slot().state().ifPresent(slot -> heldBytes.set((double) slot.heldBytes()));
      nextMaintenanceNanos =
          System.nanoTime()
              + Math.min(MAX_MAINTENANCE_INTERVAL_NANOS, settings.requestTimeout().toNanos() / 2);
    }
  }

  private void run(Runnable work) {
    try {
      work.run();
    } catch (CancellationException _) {
      // The reader is closed.
    } catch (Throwable e) {
      failure = Errors.INTERNAL_FAILURE.wrap(e);
    } finally {
      sessions.forEach(PostgresSession::close);
    }
  }

  /**
   * Ignores a failure after the last batch: the checkpoint file has the position even if the server
   * does not.
   */
  @Override
  public @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
    WeirException failed = failure;
    if (failed != null && !queue.hasEnded()) {
      throw failed;
    }
    return queue.take(wanted, maxWait);
  }

  @Override
  public boolean commit(Map<Lane, Long> nextOffsets) {
    if (file != null) {
      queue.commit(nextOffsets, file);
    }
    return true;
  }

  @Override
  public boolean isExhausted() {
    return queue.isExhausted();
  }

  @Override
  public void close() {
    queue.close();
    try {
      thread.join(CLOSE_TIMEOUT);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    sessions.forEach(PostgresSession::abort);
  }
}
