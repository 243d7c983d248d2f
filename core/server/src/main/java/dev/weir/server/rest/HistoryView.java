package dev.weir.server.rest;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.weir.FailureSummary;
import dev.weir.HistoryEntry;
import dev.weir.api.type.Row;
import dev.weir.server.supervisor.ManagedPipeline;
import dev.weir.server.supervisor.ManagedRun;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** A pipeline's history as the API gives it: by run. */
final class HistoryView {
  private HistoryView() {}

  /** Newest first. */
  static List<Row> runs(ManagedPipeline pipeline, int limit) {
    SequencedMap<Instant, List<HistoryEntry>> byRun =
        pipeline.history().read().stream()
            .collect(groupingBy(HistoryEntry::run, LinkedHashMap::new, toList()));
    ManagedRun current = pipeline.run();
    return byRun.sequencedValues().reversed().stream()
        .limit(limit)
        .map(changes -> run(changes, current))
        .toList();
  }

  /** A run with no final entry was interrupted, unless it is this process's current run. */
  private static Row run(List<HistoryEntry> changes, @Nullable ManagedRun current) {
    HistoryEntry last = changes.getLast();
    boolean hasEnded = last.status().isFinal();
    ManagedRun live =
        !hasEnded && current != null && current.running().startedAt().equals(last.run())
            ? current
            : null;
    return Row.of("started", last.run())
        .with("ended", hasEnded ? last.time() : null)
        .with("interrupted", !hasEnded && live == null)
        .with("status", last.status().toString())
        .with("cause", cause(last))
        .with("counts", (live == null ? last.counts() : live.running().counts()).toRow())
        .with("changes", changes.stream().map(HistoryView::change).toList());
  }

  private static Row change(HistoryEntry entry) {
    return Row.of("time", entry.time())
        .with("status", entry.status().toString())
        .with("cause", cause(entry))
        .with("counts", entry.counts().toRow());
  }

  private static @Nullable Row cause(HistoryEntry entry) {
    FailureSummary cause = entry.cause();
    return cause == null ? null : cause.toRow();
  }
}
