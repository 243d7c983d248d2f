package dev.weir.steps;

import dev.weir.Pipeline;
import dev.weir.RunningPipeline;
import dev.weir.api.chain.Chain;
import dev.weir.api.chain.WorkerContext;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Decoding;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.Status;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.RowSink;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Meta;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.api.type.Row;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.engine.plan.Plan;
import dev.weir.yaml.PipelineFile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One preview. Its only worker records what happens, and the caller decides when to stop. */
final class PreviewRun {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(10);

  private final Steps steps;
  private final int limit;
  private final Queue<Row> decoded = new ConcurrentLinkedQueue<>();
  private final Queue<ErrorRecord> undecodable = new ConcurrentLinkedQueue<>();
  private final Map<Lane, Long> lastOffsets = new HashMap<>();
  private final Map<String, StageTrace> traces = new LinkedHashMap<>();
  private int admitted;

  PreviewRun(Steps steps, int limit) {
    this.steps = steps;
    this.limit = limit;
  }

  Preview run(PipelineFile file, Duration idleTimeout) {
    RunningPipeline running =
        Pipeline.named(file.name())
            .from(file.source(), new Decoding<>(file.format(), Row.class), ErrorPolicy.TO_ERROR)
            .chain(this::chain, new KnownSchemas(steps)::outputOf)
            .to(new ObservingSink(_ -> {}), Row.class, ErrorPolicy.SKIP)
            .errorsTo(new ObservingSink(this::noteUndecodable))
            .errorLimit(ErrorLimit.NONE)
            .startPreview();
    try (running) {
      awaitEnough(running, idleTimeout);
    }
    WeirException failure = running.await().failure();
    boolean onlyBadData = failure != null && failure.descriptor().equals(Errors.NOTHING_DELIVERED);
    return new Preview(stages(), onlyBadData ? null : failure);
  }

  /**
   * Returns the first {@link StageTrace#defect} of a stage whose error policy does not expect
   * failures. Call it after the run.
   */
  @Nullable WeirException defect(PipelineFile file) {
    Map<String, @Nullable ErrorPolicy> policies = new HashMap<>();
    steps.list().forEach(step -> policies.put(step.name(), step.onError()));
    file.sinks().forEach(sink -> policies.put(sink.name(), sink.onError()));
    for (Map.Entry<String, StageTrace> stage : traces.entrySet()) {
      ErrorPolicy own = policies.get(stage.getKey());
      boolean expectsFailures =
          own == null ? file.defaultPolicy() == ErrorPolicy.SKIP : own != ErrorPolicy.FAIL;
      WeirException defect = stage.getValue().defect(unseenIn(stage.getKey()));
      if (defect != null && !expectsFailures) {
        return defect;
      }
    }
    return null;
  }

  private List<UnseenField> unseenIn(String stage) {
    return steps.unseenFields().stream().filter(field -> field.stage().equals(stage)).toList();
  }

  private Chain<Row> chain(Chain<Row> input, WorkerContext context) {
    Chain<Row> chain = input.filter(row -> admit(row, context.meta()));
    for (Step step : steps.list()) {
      chain = trace(step.name(), context).observe(step, chain);
    }
    for (Map.Entry<String, SinkCondition> sink : steps.conditions().entrySet()) {
      sink.getValue().bindTo(context);
      chain = trace(sink.getKey(), context).observe(sink.getValue(), chain);
    }
    return chain;
  }

  private StageTrace trace(String name, WorkerContext context) {
    return traces.computeIfAbsent(name, _ -> new StageTrace(name, context));
  }

  private boolean admit(Row row, Meta meta) {
    if (admitted >= limit) {
      return false;
    }
    admitted++;
    lastOffsets.put(meta.lane(), meta.offset());
    return decoded.add(row);
  }

  private void noteUndecodable(Row stored) {
    if (undecodable.size() < limit) {
      undecodable.add(ErrorRows.fromRow(stored));
    }
  }

  /** A run that cannot start ends by itself, once its retries are spent. */
  private void awaitEnough(RunningPipeline running, Duration idleTimeout) {
    var report = running.report();
    long quietSinceNanos = System.nanoTime();
    int seen = 0;
    while (!report.isDone()
        && decoded.size() < limit
        && undecodable.size() < limit
        && System.nanoTime() - quietSinceNanos < idleTimeout.toNanos()
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(POLL_INTERVAL.toNanos());
      int now = decoded.size() + undecodable.size();
      if (now > seen || running.status() == Status.STARTING) {
        seen = now;
        quietSinceNanos = System.nanoTime();
      }
    }
  }

  private List<Preview.Stage> stages() {
    List<Preview.Stage> stages = new ArrayList<>();
    List<Row> records = List.copyOf(decoded);
    stages.add(
        new Preview.Stage(
            Plan.DECODE_STAGE, records, List.of(), "", decodingFailures(), List.of()));
    for (Map.Entry<String, StageTrace> each : traces.entrySet()) {
      Preview.Stage stage = each.getValue().toStage(records, unseenIn(each.getKey()));
      stages.add(stage);
      if (!steps.conditions().containsKey(stage.name())) {
        records = stage.records();
      }
    }
    return List.copyOf(stages);
  }

  /** Omits failures past the last record shown, which were read only as part of its batch. */
  private List<Preview.Failure> decodingFailures() {
    return undecodable.stream()
        .filter(
            error ->
                admitted < limit
                    || error.position().offset()
                        <= lastOffsets.getOrDefault(error.position().lane(), Long.MIN_VALUE))
        .map(
            error ->
                new Preview.Failure(
                    null, error.position().line(), error.code(), error.explanation()))
        .toList();
  }

  /** A sink that passes each record to an observer without delay. */
  private record ObservingSink(Consumer<Row> observer) implements RowSink {
    @Override
    public Writer open(SinkContext context) {
      return (rows, _) -> {
        rows.forEach(observer);
        return WriteResult.WRITTEN;
      };
    }

    @Override
    public Batching batching() {
      return new Batching(1_000, 1 << 20, Duration.ZERO);
    }

    @Override
    public String description() {
      return "preview";
    }
  }
}
