package dev.weir.server.supervisor;

import static java.util.Objects.requireNonNull;

import dev.weir.FailureSummary;
import dev.weir.History;
import dev.weir.HistoryEntry;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.Health;
import dev.weir.api.report.Status;
import dev.weir.api.type.Row;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Finds a pipeline's {@link History#alert()}, reading the file once for each status. Thread-safe.
 */
public final class AlertCache {
  private final History history;
  private @Nullable Instant readForStatusSince;
  private @Nullable Row stored;

  AlertCache(History history) {
    this.history = history;
  }

  /** The alert that goes with this health, in the API's form. */
  public synchronized @Nullable Row at(Health health) {
    WeirException cause = health.cause();
    if (cause != null && health.status().isFinal() && health.status() != Status.STOPPED) {
      return alert(health.since(), health.status(), FailureSummary.of(cause));
    }
    if (health.status() == Status.RUNNING || health.status() == Status.FINISHED) {
      return null;
    }
    if (!health.since().equals(readForStatusSince)) {
      readForStatusSince = health.since();
      stored = read();
    }
    return stored;
  }

  private @Nullable Row read() {
    try {
      HistoryEntry end = history.alert().orElse(null);
      return end == null ? null : alert(end.time(), end.status(), requireNonNull(end.cause()));
    } catch (WeirException unreadable) {
      // One unreadable folder must not fail the request that lists all pipelines.
      return alert(Instant.now(), Status.FAILED, FailureSummary.of(unreadable));
    }
  }

  private static Row alert(Instant time, Status status, FailureSummary cause) {
    return Row.of("time", time, "status", status.toString(), "cause", cause.toRow());
  }
}
