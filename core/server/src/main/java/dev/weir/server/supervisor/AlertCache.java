package dev.weir.server.supervisor;

import dev.weir.FailureSummary;
import dev.weir.History;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.Health;
import dev.weir.api.report.Status;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Finds a pipeline's alert, reading its history once for each status. Thread-safe. */
final class AlertCache {
  private final History history;
  private @Nullable Instant readForStatusSince;
  private @Nullable Alert stored;

  AlertCache(History history) {
    this.history = history;
  }

  synchronized @Nullable Alert at(Health health) {
    WeirException cause = health.cause();
    if (cause != null && health.status().isFinal() && health.status() != Status.STOPPED) {
      return new Alert(health.since(), health.status(), FailureSummary.of(cause));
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

  private @Nullable Alert read() {
    try {
      return history.alert().map(Alert::of).orElse(null);
    } catch (WeirException unreadable) {
      // One unreadable folder must not fail the request that lists all pipelines.
      return new Alert(Instant.now(), Status.FAILED, FailureSummary.of(unreadable));
    }
  }
}
