package dev.weir.server.supervisor;

import static java.util.Objects.requireNonNull;

import dev.weir.FailureSummary;
import dev.weir.HistoryEntry;
import dev.weir.api.report.Status;
import java.time.Instant;

/** Says that an error ended a run with this status, and that the pipeline has not run since. */
public record Alert(Instant time, Status status, FailureSummary cause) {
  static Alert of(HistoryEntry end) {
    return new Alert(end.time(), end.status(), requireNonNull(end.cause()));
  }
}
