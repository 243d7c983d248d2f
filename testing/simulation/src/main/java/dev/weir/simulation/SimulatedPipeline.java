package dev.weir.simulation;

import static java.util.Objects.requireNonNull;

import dev.weir.api.format.Decoding;
import dev.weir.api.report.ExitReport;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Change;
import dev.weir.api.source.Source;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.tuning.ErrorContent;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.api.tuning.RetrySettings;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.engine.plan.ErrorHandling;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.SinkRoute;
import dev.weir.engine.plan.Tuning;
import dev.weir.json.Json;
import dev.weir.simulation.GeneratedPipeline.Flaw;
import dev.weir.simulation.GeneratedPipeline.Storage;
import dev.weir.simulation.GeneratedPipeline.Target;
import dev.weir.toolkit.request.ReplySink;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A generated pipeline with its sinks, its error destination and its tuning, over many runs. */
final class SimulatedPipeline {
  private static final List<Field> COLUMNS =
      List.of(Field.of("id", Type.TEXT), Field.of("amount", Type.INT8));

  final Tuning tuning;
  final ErrorDestination errors;

  private final World world;
  private final Map<String, SimulatedTable> tables = new LinkedHashMap<>();
  private final boolean isTyped;
  private GeneratedPipeline pipeline;
  private Deliveries deliveries;
  private ErrorLimit limit = ErrorLimit.DEFAULT;

  SimulatedPipeline(World world, GeneratedPipeline pipeline, boolean takesChanges) {
    this.world = world;
    this.pipeline = pipeline;
    this.deliveries = new Deliveries(world);
    this.tuning = randomTuning(world);
    this.errors = new ErrorDestination(world, outcome -> deliveries().stored(outcome));
    // Only a pipeline of rows can replay a current value.
    this.isTyped = errors.content == ErrorContent.CURRENT || world.oneIn(2);
    for (Target target : pipeline.targets()) {
      if (target.storage() != Storage.REPLY) {
        tables.put(target.name(), newTable(target, takesChanges));
      }
    }
  }

  GeneratedPipeline pipeline() {
    return pipeline;
  }

  Deliveries deliveries() {
    return deliveries;
  }

  Map<String, SimulatedTable> tables() {
    return tables;
  }

  ErrorLimit limit() {
    return limit;
  }

  void limitErrors(ErrorLimit value) {
    limit = value;
  }

  /** Relaxes the policies and the limit, as a user would once they have stopped the pipeline. */
  void relax() {
    pipeline = pipeline.lenient();
    limit = ErrorLimit.NONE;
  }

  /**
   * Fixes this many quarters of the errors' causes. From here on, only replayed rows are expected.
   */
  void fixCauses(int quarters) {
    pipeline = pipeline.fixed(quarters);
    tables.values().forEach(table -> table.widen("amount", Type.INT32));
    deliveries = new Deliveries(world);
  }

  Plan<Row, Row> plan(Mode mode, Source source) {
    return plan(mode, source, (_, when) -> when, errorHandling());
  }

  ErrorHandling errorHandling() {
    return errors.handling(limit, pipeline.setting(pipeline.defaultPolicy()));
  }

  /** Lets a scenario wrap the generated condition of each route. */
  interface Conditions {
    @Nullable Predicate<Row> of(Target target, @Nullable Predicate<Row> generated);
  }

  Plan<Row, Row> plan(Mode mode, Source source, Conditions conditions, ErrorHandling handling) {
    GeneratedChain chain = new GeneratedChain(world, pipeline);
    List<SinkRoute<? extends Row>> routes = new ArrayList<>();
    for (Target target : pipeline.targets()) {
      SimulatedTable table = tables.get(target.name());
      Sink sink = table == null ? ReplySink.respond(Json.linesWriter()) : table.sink;
      routes.add(
          new SinkRoute<>(
              target.name(),
              conditions.of(target, chain.conditionOf(target)),
              sink,
              Row.class,
              pipeline.setting(target.policy())));
    }
    return new Plan<>(
        "simulated",
        mode,
        Path.of("unused"),
        source,
        new Plan.Input<>(
            new Decoding<>(new IdFormat(world, pipeline), Row.class),
            pipeline.setting(pipeline.decodePolicy())),
        chain,
        isTyped ? UnaryOperator.identity() : null,
        routes,
        handling,
        tuning);
  }

  /** As {@link World#run}, with the faults of the tables. */
  ExitReport run(Plan<?, ?> plan, Runnable afterEachStep) {
    try {
      return world.run(
          plan,
          () -> {
            tables.values().forEach(SimulatedTable::injectFaults);
            afterEachStep.run();
          });
    } catch (World.Crash crash) {
      world.noteIf(
          tables.values().stream().anyMatch(SimulatedTable::isSearching), Event.CRASH_IN_SEARCH);
      throw crash;
    }
  }

  private SimulatedTable newTable(Target target, boolean takesChanges) {
    String name = target.name();
    String key = target.storage() != Storage.KEYED ? null : takesChanges ? "key" : "amount";
    String shardKey = key != null ? key : !takesChanges && world.oneIn(2) ? "id" : null;
    SimulatedTable table =
        new SimulatedTable(
            world,
            takesChanges ? columnsForChanges(key == null) : COLUMNS,
            key,
            shardKey,
            row -> row.get("id") instanceof String id && pipeline().fails(Flaw.REJECTED, name, id));
    table.sink.onStore(row -> stored(name, row));
    return table;
  }

  /**
   * A removal has no id. In a log its version identifies it; a mirror is checked only at the end.
   */
  private void stored(String sink, Row row) {
    if (row.get("id") instanceof String id) {
      world.requireEqual(
          requireNonNull(row.get("amount")),
          requireNonNull(IdFormat.rowOf(pipeline, id).get("amount")),
          "exact-values");
      deliveries.stored(Outcome.row(sink, id));
    } else if (row.get("change_version") instanceof Long version) {
      deliveries.stored(Outcome.row(sink, Outcome.payloadId(0, version)));
    }
  }

  private static List<Field> columnsForChanges(boolean isLog) {
    List<Field> columns = new ArrayList<>(COLUMNS.stream().map(Field::orAbsent).toList());
    columns.add(isLog ? Field.of("key", Type.INT64).orAbsent() : Field.of("key", Type.INT64));
    if (isLog) {
      columns.add(Field.of(Change.OPERATION_FIELD, Type.TEXT));
      columns.add(Field.of("change_version", Type.INT64));
    }
    return columns;
  }

  private static Tuning randomTuning(World world) {
    RandomGenerator random = world.random;
    int threads = random.nextInt(1, 4);
    return new Tuning(
        threads,
        threads * (1024L << random.nextInt(7)),
        new CheckpointSettings(
            Duration.ofMillis(random.nextInt(1, 300)),
            world.injects(Fault.DRAIN_TOO_SHORT) ? Duration.ofMillis(100) : Duration.ofMinutes(1),
            Duration.ofSeconds(1)),
        new RetrySettings(
            Duration.ofMillis(10),
            Duration.ofMillis(50),
            random.nextInt(3, 6),
            Duration.ofSeconds(30)),
        RecoverySettings.DEFAULT
            .withEnabled(!world.oneIn(5))
            .withDelays(Duration.ofMillis(50), Duration.ofMillis(200))
            .withMaxRetries(world.oneIn(5) ? 3 : RecoverySettings.UNLIMITED),
        Map.of());
  }
}
