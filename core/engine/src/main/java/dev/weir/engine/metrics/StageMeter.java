package dev.weir.engine.metrics;

import dev.weir.api.Metrics.Counter;
import dev.weir.api.error.FailureClass;
import dev.weir.api.report.StageCounts;
import java.util.Map;
import java.util.function.Consumer;

/** The series and totals of one stage, over all workers. */
public final class StageMeter {
  private static final Counter NO_SERIES = _ -> {};

  public final StageKind kind;
  public final String name;

  private final Counter passed;
  private final Counter filtered;
  private final Counter skipped;
  private final Counter sentToError;
  private final Counter emitted;
  private final Consumer<FailureClass> errors;
  private StageCounts total = StageCounts.ZERO;

  StageMeter(PipelineMetrics metrics, StageKind kind, String name) {
    this.kind = kind;
    this.name = name;
    String prefix = kind.metricPrefix;
    Map<String, String> stage = Map.of("stage", name);
    passed =
        kind == StageKind.ROUTER
            ? NO_SERIES
            : metrics.counter(prefix + "_records_total", "Records passed on, or written", stage);
    filtered = dropped(metrics, kind.filteredReason);
    skipped = dropped(metrics, "skip_policy");
    sentToError = dropped(metrics, "sent_to_error");
    emitted =
        kind == StageKind.OPERATOR
            ? metrics.counter(prefix + "_records_emitted_total", "Records made by a fan-out", stage)
            : NO_SERIES;
    // A sink's failures are counted by shard, where its batches are written.
    errors =
        kind.isAfterChain()
            ? _ -> {}
            : metrics.errorCounter(prefix + "_errors_total", "Failures in a stage", stage);
  }

  public synchronized void add(StageCounts counts) {
    total = total.plus(counts);
    passed.add(counts.passed());
    filtered.add(counts.filtered());
    skipped.add(counts.skipped());
    sentToError.add(counts.sentToError());
    emitted.add(counts.emitted());
  }

  public void countError(FailureClass failureClass) {
    errors.accept(failureClass);
  }

  synchronized StageCounts counts() {
    return total;
  }

  private Counter dropped(PipelineMetrics metrics, String reason) {
    return metrics.counter(
        kind.metricPrefix + "_records_dropped_total",
        "Records that did not pass a stage",
        Map.of("stage", name, "reason", reason));
  }
}
