package dev.weir.engine.metrics;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Metrics;
import dev.weir.api.Settings;
import dev.weir.api.error.FailureClass;
import dev.weir.api.report.Counts;
import dev.weir.api.report.StageCounts;
import dev.weir.binding.fused.NotFusable;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The metrics of one run, each with its {@code pipeline} label, and its stages' meters. */
public final class PipelineMetrics implements Metrics {
  private final MetricRegistry registry;
  private final String pipeline;
  private final Map<String, StageMeter> stages = new LinkedHashMap<>();
  private volatile @Nullable String generalPathReason;

  public PipelineMetrics(MetricRegistry registry, String pipeline) {
    this.registry = registry;
    this.pipeline = pipeline;
  }

  @Override
  public Counter counter(String name, String help, Map<String, String> labels) {
    return registry.counter(name, help, withPipeline(labels));
  }

  @Override
  public Gauge gauge(String name, String help, Map<String, String> labels) {
    return registry.gauge(name, help, withPipeline(labels));
  }

  /** A histogram that is given nanoseconds and shows seconds. */
  public LongConsumer timer(String name, String help, Map<String, String> labels) {
    return registry.timer(name, help, withPipeline(labels));
  }

  /** One counter for each class of failure, told apart by the label {@code error_type}. */
  public Consumer<FailureClass> errorCounter(String name, String help, Map<String, String> labels) {
    Map<FailureClass, Counter> counters = new EnumMap<>(FailureClass.class);
    for (FailureClass kind : FailureClass.values()) {
      Map<String, String> all = new HashMap<>(labels);
      all.put(
          "error_type",
          switch (kind) {
            case RETRYABLE -> "retryable";
            case RECORD -> "record_level";
            case FATAL -> "fatal";
          });
      counters.put(kind, counter(name, help, all));
    }
    return kind -> requireNonNull(counters.get(kind)).add(1);
  }

  /** The meter that all workers share for a stage. */
  public synchronized StageMeter stage(StageKind kind, String name) {
    StageMeter meter = stages.computeIfAbsent(name, _ -> new StageMeter(this, kind, name));
    Settings.require(meter.kind == kind, "name", "two stages or sinks are named " + name);
    return meter;
  }

  public void reportGeneralPath(NotFusable refusal) {
    generalPathReason = refusal.getMessage();
  }

  /** Why a worker has found that it cannot use fused code, or null. */
  public @Nullable String generalPathReason() {
    return generalPathReason;
  }

  public synchronized Counts counts() {
    Map<String, StageCounts> byName = new LinkedHashMap<>();
    Map<StageKind, StageCounts> byKind = new EnumMap<>(StageKind.class);
    stages.values().stream()
        .filter(meter -> meter.kind != StageKind.ERROR_DESTINATION)
        .sorted(Comparator.comparing(meter -> meter.kind))
        .forEach(
            meter -> {
              StageCounts counts = meter.counts();
              byName.put(meter.name, counts);
              byKind.merge(meter.kind, counts, StageCounts::plus);
            });
    StageCounts all = byKind.values().stream().reduce(StageCounts.ZERO, StageCounts::plus);
    return new Counts(
        byKind.getOrDefault(StageKind.DECODER, StageCounts.ZERO).inputs(),
        byKind.getOrDefault(StageKind.SINK, StageCounts.ZERO).passed(),
        all.filtered(),
        all.skipped(),
        all.sentToError(),
        Collections.unmodifiableMap(byName));
  }

  private Map<String, String> withPipeline(Map<String, String> labels) {
    Map<String, String> all = new HashMap<>(labels);
    all.put("pipeline", pipeline);
    return all;
  }
}
