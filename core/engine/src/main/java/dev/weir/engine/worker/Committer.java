package dev.weir.engine.worker;

import dev.weir.api.Metrics;
import dev.weir.api.source.Lane;
import dev.weir.api.source.SourceReader;
import dev.weir.engine.checkpoint.Ledger;
import dev.weir.engine.run.RunContext;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Commits the offsets that the {@link Ledger} allows, by {@link SourceReader#commit}. The only
 * other way in which an offset reaches the source is {@link RebalanceHandler#revoking}.
 */
final class Committer {
  private static final System.Logger LOG = System.getLogger("dev.weir");
  private static final long LONG_HOLD_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final RunContext run;
  private final SourceReader reader;
  private final Ledger ledger;
  private final Metrics.Counter commits;
  private long dueAtNanos;
  private boolean warnedOfHold;
  private boolean hasReaderFailed;

  Committer(RunContext run, SourceReader reader, Ledger ledger, Metrics.Counter commits) {
    this.run = run;
    this.reader = reader;
    this.ledger = ledger;
    this.commits = commits;
    scheduleNext();
  }

  /** None once the run has given up: an interrupt can make any record seem to have failed. */
  static Map<Lane, Long> committable(RunContext run, Ledger ledger) {
    return run.supervisor().hasGivenUp() ? new HashMap<>() : ledger.committable();
  }

  /** Commits once in each checkpoint interval, or at every call if the reader has a window. */
  void commitIfDue(long nowNanos) {
    ledger.advance(nowNanos);
    if (nowNanos >= dueAtNanos || reader.hasWindow()) {
      commit();
      scheduleNext();
      warnOfLongHold(nowNanos);
    }
  }

  /** Commits all that is delivered. Returns false if the commit should be tried again. */
  boolean commit() {
    ledger.advance(run.scheduler().nanoTime());
    Map<Lane, Long> offsets = committable(run, ledger);
    if (offsets.isEmpty()) {
      return true;
    }
    // A reader that has failed is about to be closed. It gets one attempt, which may fail quietly.
    try {
      if (!reader.commit(offsets)) {
        return hasReaderFailed;
      }
    } catch (Throwable e) {
      if (hasReaderFailed) {
        return true;
      }
      hasReaderFailed = true;
      throw e;
    }
    ledger.committed();
    commits.add(1);
    return true;
  }

  boolean hasReaderFailed() {
    return hasReaderFailed;
  }

  void noteReaderFailure() {
    hasReaderFailed = true;
  }

  private void scheduleNext() {
    dueAtNanos = run.scheduler().nanoTime() + run.tuning().checkpoint().interval().toNanos();
  }

  private void warnOfLongHold(long nowNanos) {
    if (!warnedOfHold && ledger.groupAgeNanos(nowNanos) >= LONG_HOLD_NANOS) {
      warnedOfHold = true;
      LOG.log(
          Level.WARNING,
          () ->
              run.pipeline()
                  + ": nothing has been committed for a minute, since a stage holds records."
                  + " A stage that has drain() says in isHolding() when it holds none.");
    }
  }
}
