package dev.weir.simulation;

import static java.util.Objects.requireNonNull;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.StageCounts;
import dev.weir.engine.plan.Mode;
import dev.weir.simulation.GeneratedPipeline.Operator;
import dev.weir.simulation.GeneratedPipeline.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Lanes of messages, as from Kafka. Every record must be accounted for, as the counters say. */
final class StreamScenario {
  /** The stateless operators, whose records can be traced to their payloads. */
  static final List<Operator> PLAIN_OPERATORS =
      List.of(
          Operator.MAP,
          Operator.INSPECT,
          Operator.FILTER,
          Operator.FLAT_MAP,
          Operator.TRY_MAP,
          Operator.TRY_FILTER,
          Operator.TRY_FLAT_MAP);

  final SimulatedPipeline simulated;
  final SourceBacklog backlog;

  private final World world;
  private final Map<String, String> payloads = new HashMap<>();

  StreamScenario(World world, List<Operator> operators, int maxPayloads) {
    this.world = world;
    this.simulated =
        new SimulatedPipeline(
            world, GeneratedPipeline.random(world, operators, randomStorages(world)), false);
    int lanes = world.random.nextInt(1, 4);
    this.backlog = new SourceBacklog(world, simulated, lanes);
    for (int lane = 0; lane < lanes; lane++) {
      fill(lane, world.random.nextInt(maxPayloads / lanes));
    }
  }

  static void run(World world) {
    List<Operator> operators = new ArrayList<>(PLAIN_OPERATORS);
    operators.addAll(List.of(Operator.REMEMBER, Operator.HOLD, Operator.ACCUMULATE));
    new StreamScenario(world, operators, 70).deliver();
  }

  static void runWithErrorLimit(World world) {
    StreamScenario scenario = new StreamScenario(world, PLAIN_OPERATORS, 60);
    scenario.simulated.limitErrors(LimitCheck.randomLimit(world));
    scenario.deliver();
  }

  static List<Storage> randomStorages(World world) {
    return Stream.generate(() -> world.oneIn(4) ? Storage.KEYED : Storage.APPEND)
        .limit(world.oneIn(2) ? 1 : world.random.nextInt(2, 4))
        .toList();
  }

  String payloadOf(Outcome outcome) {
    return requireNonNull(payloads.get(outcome.payload()));
  }

  void deliver() {
    if (world.oneIn(20)) {
      checkWithoutRunning();
    }
    backlog.deliver(() -> simulated.plan(Mode.RUN, backlog.source));
    simulated.deliveries().requireNoDuplicates();
    checkErrorIds();
    if (!world.mayDuplicate()) {
      checkCounts();
      simulated.tables().forEach(this::checkOrder);
    }
  }

  private void fill(int lane, int size) {
    for (int offset = 0; offset < size; offset++) {
      String id = Outcome.payloadId(lane, offset);
      String payload = world.oneIn(20) ? null : IdFormat.randomPayload(world, id);
      if (payload != null) {
        payloads.put(id, payload);
      }
      backlog.source.add(lane, Collections.singletonList(payload));
      backlog.expect(lane, new Expectation(simulated.pipeline()).read(payload));
    }
  }

  private void checkWithoutRunning() {
    try {
      ExitReport report = simulated.run(simulated.plan(Mode.CHECK, backlog.source), () -> {});
      world.requireEqual(report.counts().read(), 0L, "a check reads nothing");
      world.note(Event.CHECKED_WITHOUT_RUNNING);
    } catch (World.Crash _) {
      // It has changed nothing, so the runs that follow may still make no duplicates.
    }
  }

  /** An error has its payload's position, and the same id each time that it is read. */
  private void checkErrorIds() {
    Map<String, Outcome> byId = new HashMap<>();
    Map<Outcome, String> ids = new HashMap<>();
    for (ErrorRecord record : simulated.errors.records()) {
      if (record.lineage() != null) {
        Outcome error = simulated.errors.outcomeOf(record);
        ErrorRecord.Position at = record.position();
        world.requireEqual(
            Outcome.payloadId(at.lane().part(), at.offset()),
            error.payload(),
            "an error keeps its position");
        world.requireEqual(
            error, byId.computeIfAbsent(record.id(), _ -> error), "an id has one error");
        world.requireEqual(
            record.id(), ids.computeIfAbsent(error, _ -> record.id()), "an error has one id");
      }
    }
  }

  private void checkCounts() {
    Map<String, StageCounts> expected = new TreeMap<>();
    backlog
        .expectations()
        .forEach(
            each ->
                each.counts.forEach(
                    (stage, counts) -> expected.merge(stage, counts, StageCounts::plus)));
    Map<String, StageCounts> counted = new TreeMap<>(backlog.counted());
    counted.values().removeIf(StageCounts.ZERO::equals);
    world.requireEqual(counted, expected, "no-silent-drop");
  }

  /** A shard that takes one write at a time has each lane's rows in the lane's order. */
  private void checkOrder(String sink, SimulatedTable table) {
    for (int shard = 0; table.writesInOrder && shard < table.shards; shard++) {
      List<Outcome> stored =
          table.sink.rows(shard).stream()
              .map(row -> Outcome.row(sink, IdFormat.idOf(row)))
              .toList();
      Set<Outcome> inShard = new HashSet<>(stored);
      for (List<Expectation> lane : backlog.lanes()) {
        List<Outcome> expected =
            lane.stream()
                .flatMap(each -> each.outcomes.stream())
                .filter(inShard::contains)
                .toList();
        world.requireEqual(
            stored.stream().filter(new HashSet<>(expected)::contains).toList(),
            expected,
            "order in a lane");
      }
    }
  }
}
