package dev.weir.jdbc.postgres;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceContext;
import dev.weir.api.source.SourceReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The worker's side of the source: it polls the {@link ChangeQueue}, and saves checkpoints. */
final class PostgresReader implements SourceReader {
  /** How long closing waits for the fetch thread to confirm the last commit to the server. */
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

  private final ChangeQueue queue;
  private final List<PostgresSession> sessions;
  private final @Nullable PostgresCheckpointFile file;
  private volatile @Nullable WeirException failure;
  private final Thread thread;

  /** {@code file} is null in a preview, which saves nothing. */
  private PostgresReader(
      PostgresSourceSettings settings,
      SourceContext context,
      List<PostgresSession> sessions,
      @Nullable PostgresCheckpointFile file,
      PostgresCheckpoint start,
      Consumer<ChangeQueue> fetch) {
    Lane lane = new Lane(settings.slotOf(context.pipeline()), "");
    this.queue = new ChangeQueue(lane, start, context.workerBudgetBytes());
    this.sessions = sessions;
    this.file = file;

    this.thread =
        Thread.ofPlatform()
            .name("weir-" + context.pipeline() + "-postgres")
            .daemon()
            .start(() -> run(fetch));
  }

  static PostgresReader open(PostgresSourceSettings settings, SourceContext context) {
    PostgresSession queries = PostgresSession.forQueries(settings);
    List<PostgresSession> sessions = new ArrayList<>(List.of(queries));
    try {
      if (context.isPreview()) {
        TableSnapshot snapshot = TableSnapshot.forPreview(queries, settings);
        Consumer<ChangeQueue> preview =
            queue -> {
              snapshot.copyInto(queue, _ -> false, () -> {});
              queue.end();
            };
        return new PostgresReader(
            settings, context, sessions, null, PostgresCheckpoint.NONE, preview);
      }
      sessions.add(PostgresSession.forReplication(settings));
      PostgresCheckpointFile file = new PostgresCheckpointFile(context.stateDirectory());
      ChangeFetcher fetcher =
          new ChangeFetcher(settings, context, queries, sessions.getLast(), file);
      return new PostgresReader(settings, context, sessions, file, fetcher.start(), fetcher::run);
    } catch (RuntimeException e) {
      sessions.forEach(PostgresSession::close);
      throw e;
    }
  }

  private void run(Consumer<ChangeQueue> fetch) {
    try {
      fetch.accept(queue);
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
