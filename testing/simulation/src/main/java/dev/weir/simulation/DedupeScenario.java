package dev.weir.simulation;

import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import dev.weir.simulation.GeneratedPipeline.Operator;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Records that share a few keys, and copies of them, pass a dedupe. One may be dropped only for
 * another of its key that is delivered without a failure.
 */
final class DedupeScenario {
  private DedupeScenario() {}

  static void run(World world) {
    GeneratedPipeline pipeline =
        GeneratedPipeline.random(
                world, StreamScenario.PLAIN_OPERATORS, StreamScenario.randomStorages(world))
            .startingWith(Operator.DEDUPE);
    SimulatedPipeline simulated = new SimulatedPipeline(world, pipeline, false);
    int lanes = world.random.nextInt(1, 4);
    SourceBacklog backlog = new SourceBacklog(world, simulated, lanes);
    Map<Integer, Map<String, Expectation>> byKey = new TreeMap<>();
    for (int left = world.random.nextInt(40); left > 0; left--) {
      int lane = world.random.nextInt(lanes);
      String payload = Outcome.payloadId(0, world.random.nextInt(30));
      Expectation expectation = new Expectation(pipeline).read(payload);
      backlog.source.add(lane, List.of(payload));
      backlog.expect(lane, expectation);
      int key = pipeline.dedupeKeyOf(IdFormat.recordsOf(payload).getFirst());
      byKey.computeIfAbsent(key, _ -> new TreeMap<>()).put(payload, expectation);
    }

    backlog.deliver(() -> simulated.plan(Mode.RUN, backlog.source));

    boolean remembersAll =
        world.runs() == 1 && simulated.tuning.threads() == 1 && !world.mayDuplicate();
    byKey
        .values()
        .forEach(ofKey -> check(world, simulated.deliveries(), ofKey.values(), remembersAll));
  }

  private static void check(
      World world, Deliveries deliveries, Collection<Expectation> ofKey, boolean remembersAll) {
    List<Expectation> good =
        ofKey.stream()
            .filter(each -> !each.failsAt(_ -> true) && deliveries.areDurable(each.outcomes))
            .toList();
    if (good.isEmpty()) {
      ofKey.forEach(
          each -> deliveries.requireDurable(each.outcomes, "though no record of its key is"));
      return;
    }
    List<Outcome> firstRows =
        good.stream().flatMap(each -> each.outcomes.stream().limit(1)).toList();
    world.require(
        !remembersAll || firstRows.size() <= 1, "dedupe", () -> firstRows + " have one key");
    for (Expectation each : ofKey) {
      boolean arrived = deliveries.areDurable(each.outcomes);
      world.noteIf(!arrived, Event.DUPLICATE_DROPPED);
      world.noteIf(
          arrived && !each.errors().isEmpty() && !each.failsAt(Plan.DECODE_STAGE::equals),
          Event.CORRECTION_KEPT);
    }
  }
}
