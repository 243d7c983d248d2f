package dev.weir.testkit.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.format.Decoding;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.engine.Engine;
import dev.weir.engine.errors.ErrorRecord;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.engine.metrics.MetricRegistry;
import dev.weir.engine.plan.CheckpointSettings;
import dev.weir.engine.plan.ErrorContent;
import dev.weir.engine.plan.ErrorHandling;
import dev.weir.engine.plan.ErrorLimit;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.RecoverySettings;
import dev.weir.engine.plan.RetrySettings;
import dev.weir.engine.plan.Route;
import dev.weir.engine.plan.Tuning;
import dev.weir.engine.report.ExitReport;
import dev.weir.engine.report.StageCounts;
import dev.weir.engine.report.Status;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testkit.SinkScript;
import dev.weir.testkit.simulation.Forecast.Outcome;
import dev.weir.testkit.simulation.GeneratedPipeline.Target;
import dev.weir.testkit.simulation.Workload.Child;
import dev.weir.testkit.simulation.Workload.Parent;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One run of a {@link GeneratedPipeline} on the real engine, through outages and lost replies, held
 * against its {@link Forecast}.
 */
final class AccountedRun {
  private static final long MAX_RUN_NANOS = TimeUnit.HOURS.toNanos(1);
  private static final int MAX_BLOCK_ROWS = 25;

  private final RandomGenerator random;
  private final GeneratedPipeline pipeline;
  private final Forecast forecast;
  private final Faults faults;
  private final MemorySource source;
  private final Map<String, String> payloads = new HashMap<>();
  private final Map<String, ScriptedSink> sinks = new HashMap<>();
  private final ScriptedSink errors;
  private final ScriptedSink fallback;

  AccountedRun(long seed) {
    random = new SplittableRandom(seed);
    pipeline = GeneratedPipeline.random(random);
    forecast = new Forecast(pipeline);
    faults = new Faults(random, false);
    int lanes = random.nextInt(1, 4);
    source = new MemorySource(lanes).batchSize(random.nextInt(1, 12)).end();
    IntStream.range(0, lanes).forEach(this::fill);
    errors = sinkThatRejects(row -> pipeline.befalls("rejected", "errors", (String) row.get("id")));
    fallback = sinkThatRejects(_ -> false);
  }

  /** Returns whether the run went to the end of its source. */
  boolean runAndCheck() {
    SimulatedScheduler scheduler = new SimulatedScheduler(random);
    CompletableFuture<ExitReport> report =
        Engine.start(plan(), scheduler, new MetricRegistry()).report();
    while (!report.isDone()) {
      assertThat(scheduler.nanoTime()).as("time that the run takes").isLessThan(MAX_RUN_NANOS);
      scheduler.runOne(Long.MAX_VALUE);
    }
    scheduler.crash();
    if (forecast.stops.isEmpty()) {
      checkFinished(report.join());
    } else {
      checkStopped(report.join());
    }
    return forecast.stops.isEmpty();
  }

  private void checkFinished(ExitReport report) {
    assertThat(report.status()).as("status after %s", report.failure()).isEqualTo(Status.FINISHED);
    Map<String, StageCounts> counted = new HashMap<>(report.counts().stages());
    counted.values().removeIf(StageCounts.ZERO::equals);
    assertThat(counted).isEqualTo(forecast.counts);
    assertThat(report.counts().read()).isEqualTo(payloads.size());
    assertThat(storedRows()).hasSize((int) report.counts().written());
    assertThat(storedErrors()).hasSize((int) report.counts().errors());
    assertThat(tally(storedRows())).isEqualTo(tally(forecast.rows));
    assertThat(tally(storedErrors())).isEqualTo(tally(forecast.errors));
    assertThat(payloads.keySet()).allMatch(id -> isCommitted(new Outcome("", id)));
  }

  private void checkStopped(ExitReport report) {
    assertThat(report.status()).isEqualTo(Status.FAILED);
    assertThat(report.failure().field(ErrorField.STAGE))
        .isIn(forecast.stops.stream().map(Outcome::stage).toList());
    assertThat(forecast.stops).noneMatch(this::isCommitted);
    checkPartial(storedRows(), forecast.rows);
    checkPartial(storedErrors(), forecast.errors);
  }

  /** All that is committed is stored, once, and nothing is stored that should not be. */
  private void checkPartial(List<Outcome> stored, List<Outcome> expected) {
    Set<Outcome> once = Set.copyOf(stored);
    assertThat(once).hasSameSizeAs(stored).allMatch(Set.copyOf(expected)::contains);
    assertThat(expected.stream().filter(this::isCommitted)).allMatch(once::contains);
  }

  private boolean isCommitted(Outcome outcome) {
    return outcome.offset() < source.committed(outcome.lane());
  }

  private List<Outcome> storedRows() {
    List<Outcome> rows = new ArrayList<>();
    sinks.forEach(
        (name, sink) -> sink.column("id").forEach(id -> rows.add(new Outcome(name, (String) id))));
    return rows;
  }

  private List<Outcome> storedErrors() {
    return Stream.concat(errors.rows().stream(), fallback.rows().stream())
        .map(ErrorRows::fromRow)
        .map(this::outcomeOf)
        .toList();
  }

  private Outcome outcomeOf(ErrorRecord error) {
    String payload = error.position().lane().part() + "/" + error.position().offset();
    String id = error.current() instanceof Row current ? (String) current.get("id") : payload;
    assertThat(id + ".").as("position of an error record").startsWith(payload + ".");
    assertThat(new String(error.original().value(), UTF_8)).isEqualTo(payloads.get(payload));
    return new Outcome(error.stage(), id);
  }

  private static Map<Outcome, Long> tally(List<Outcome> outcomes) {
    return outcomes.stream().collect(Collectors.groupingBy(each -> each, Collectors.counting()));
  }

  private void fill(int lane) {
    List<String> ofLane = new ArrayList<>();
    for (int offset = 0, size = random.nextInt(50); offset < size; offset++) {
      String id = lane + "/" + offset;
      String payload =
          random.nextInt(8) > 0 ? id : random.nextBoolean() ? Workload.UNDECODABLE : null;
      ofLane.add(payload);
      payloads.put(id, payload);
      forecast.read(id, payload);
    }
    source.add(lane, ofLane);
  }

  private Plan<Parent, Child> plan() {
    int threads = random.nextInt(1, 4);
    return new Plan<>(
        "generated",
        Mode.RUN,
        Path.of("unused"),
        source,
        new Plan.Input<>(
            new Decoding<>(new WordFormat(faults), Parent.class), pipeline.decodePolicy()),
        (parents, _) -> pipeline.build(parents),
        null,
        pipeline.targets().stream().<Route<? extends Child>>map(this::routeTo).toList(),
        new ErrorHandling(
            errors,
            false,
            fallback,
            ErrorContent.BOTH,
            ErrorLimit.DEFAULT,
            pipeline.defaultPolicy()),
        new Tuning(
            threads,
            threads * (4096L << random.nextInt(8)),
            CheckpointSettings.DEFAULT.withInterval(Duration.ofMillis(random.nextInt(1, 300))),
            new RetrySettings(
                Duration.ofMillis(10), Duration.ofMillis(100), 3, Duration.ofSeconds(30)),
            RecoverySettings.DEFAULT.withDelays(Duration.ofMillis(100), Duration.ofMillis(200))));
  }

  private Route<Child> routeTo(Target target) {
    String name = target.name();
    ScriptedSink sink =
        sinkThatRejects(row -> pipeline.befalls("rejected", name, (String) row.get("id")))
            .columns(
                Field.of("id", Type.TEXT),
                Field.of("fate", Type.TEXT),
                Field.of("amount", Type.INT8))
            .shards(random.nextInt(1, 3), random.nextInt(1, 3), random.nextBoolean() ? "id" : null);
    sinks.put(name, sink);
    Predicate<Child> wanted = item -> !pipeline.befalls("unwanted", name, item.id());
    return new Route<>(
        name, target.conditional() ? wanted : null, sink, Child.class, target.policy());
  }

  /** It tells of bad rows in one of the three ways, and refuses large blocks for their shape. */
  private ScriptedSink sinkThatRejects(Predicate<Row> bad) {
    SinkScript judge =
        List.of(SinkScript.rejectRows(bad), SinkScript.rejectBatchesWith(bad), namingFirstOf(bad))
            .get(random.nextInt(3));
    SinkScript honest =
        call ->
            call.rows().size() > MAX_BLOCK_ROWS
                ? WriteResult.Split.inHalves(call.rows().size())
                : judge.answer(call);
    return new ScriptedSink()
        .batching(
            new Batching(random.nextInt(1, 60), 1 << 20, Duration.ofMillis(random.nextInt(200))))
        .always(faults.around(honest, Faults.Kind.SINK_OUTAGE));
  }

  private static SinkScript namingFirstOf(Predicate<Row> bad) {
    return call -> {
      for (int i = 0; i < call.rows().size(); i++) {
        if (bad.test(call.rows().get(i))) {
          return new WriteResult.RowsAtFault(Map.of(i, Errors.SINK_REJECTED.because("generated")));
        }
      }
      return SinkScript.ACCEPT.answer(call);
    };
  }
}
