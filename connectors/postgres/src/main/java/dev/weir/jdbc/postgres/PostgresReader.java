package dev.weir.jdbc.postgres;

import static java.util.Objects.requireNonNull;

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
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The worker's side of the source: it polls the {@link Feed}, and saves what is committed. */
final class PostgresReader implements SourceReader {
  /** Time for the fetching thread to tell the server of the last commit. */
  private static final Duration FAREWELL = Duration.ofSeconds(2);

  private final Feed feed;
  private final List<Session> sessions;
  private final @Nullable ProgressFile file;
  private volatile Progress committed;
  private volatile @Nullable WeirException failure;
  private @Nullable Thread thread;

  /** A preview has no file. */
  private PostgresReader(
      PostgresSourceSettings settings,
      SourceContext context,
      List<Session> sessions,
      @Nullable ProgressFile file,
      Progress start) {
    Lane lane = new Lane(settings.slotOf(context.pipeline()), "");
    this.feed = new Feed(lane, start, context.workerBudgetBytes());
    this.sessions = sessions;
    this.file = file;
    this.committed = start;
  }

  static PostgresReader open(PostgresSourceSettings settings, SourceContext context) {
    List<Session> sessions = new ArrayList<>(List.of(Session.forQueries(settings)));
    try {
      return context.isPreview()
          ? preview(settings, context, sessions)
          : follow(settings, context, sessions);
    } catch (RuntimeException e) {
      sessions.forEach(Session::close);
      throw e;
    }
  }

  private static PostgresReader preview(
      PostgresSourceSettings settings, SourceContext context, List<Session> sessions) {
    Snapshot snapshot = Snapshot.toLookAt(sessions.getFirst(), settings);
    PostgresReader reader = new PostgresReader(settings, context, sessions, null, Progress.NONE);
    return reader.fetching(
        context,
        () -> {
          snapshot.copyInto(reader.feed, _ -> false, () -> {});
          reader.feed.end();
        });
  }

  private static PostgresReader follow(
      PostgresSourceSettings settings, SourceContext context, List<Session> sessions) {
    sessions.add(Session.forReplication(settings));
    ProgressFile file = new ProgressFile(context.stateDirectory());
    Fetcher fetcher = new Fetcher(settings, context, sessions.getFirst(), sessions.getLast(), file);
    PostgresReader reader = new PostgresReader(settings, context, sessions, file, fetcher.start());
    return reader.fetching(context, () -> fetcher.run(reader.feed, () -> reader.committed.lsn()));
  }

  private PostgresReader fetching(SourceContext context, Runnable work) {
    String name = "weir-" + context.pipeline() + "-postgres";
    thread = Thread.ofPlatform().name(name).daemon().start(() -> fetch(work));
    return this;
  }

  private void fetch(Runnable work) {
    try {
      work.run();
    } catch (CancellationException _) {
      // The reader is closed.
    } catch (Throwable e) {
      failure = Errors.INTERNAL_FAILURE.wrap(e);
    } finally {
      sessions.forEach(Session::close);
    }
  }

  /** A failure after the last batch costs nothing: the file has the position, if not the server. */
  @Override
  public @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
    WeirException failed = failure;
    if (failed != null && !feed.hasEnded()) {
      throw failed;
    }
    return feed.take(wanted, maxWait);
  }

  /**
   * The server hears of a position only once it is saved, so a slot ahead of the file is a loss.
   */
  @Override
  public boolean commit(Map<Lane, Long> nextOffsets) {
    if (file != null) {
      Progress reached = feed.advance(committed, nextOffsets);
      file.save(reached);
      committed = reached;
    }
    return true;
  }

  @Override
  public boolean isExhausted() {
    return feed.isExhausted();
  }

  @Override
  public void close() {
    feed.close();
    try {
      requireNonNull(thread).join(FAREWELL);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    sessions.forEach(Session::abort);
  }
}
