package dev.weir.testkit.simulation;

import dev.weir.api.chain.Chain;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.testkit.simulation.Workload.Child;
import dev.weir.testkit.simulation.Workload.Parent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * Random stages, sinks and policies. What befalls a record at each of them follows from a hash, so
 * that a {@link Forecast} can work it out without the engine. A null policy is one that is not set.
 */
record GeneratedPipeline(
    long salt,
    ErrorPolicy defaultPolicy,
    ErrorPolicy decodePolicy,
    List<Step> steps,
    List<Target> targets) {
  static final String FIRST_STAGE = "item";

  enum Kind {
    FILTER,
    FLAT_MAP,
    TRY_MAP,
    TRY_FILTER,
    TRY_FLAT_MAP
  }

  record Step(String name, Kind kind, ErrorPolicy policy, boolean guarded) {}

  record Target(String name, ErrorPolicy policy, boolean conditional) {}

  static GeneratedPipeline random(RandomGenerator random) {
    List<Step> steps = new ArrayList<>();
    for (int i = random.nextInt(7); i > 0; i--) {
      Kind kind = Kind.values()[random.nextInt(Kind.values().length)];
      ErrorPolicy policy = kind == Kind.TRY_MAP ? policyOrNone(random) : policy(random);
      steps.add(new Step("step-" + i, kind, policy, random.nextInt(4) == 0));
    }
    List<Target> targets = new ArrayList<>();
    for (int i = random.nextInt(1, 4); i > 0; i--) {
      targets.add(new Target("sink-" + i, policyOrNone(random), random.nextBoolean()));
    }
    return new GeneratedPipeline(
        random.nextLong(), policyOrNone(random), policyOrNone(random), steps, targets);
  }

  /** Whether this happens to the record at the stage, as it does to one record in eight. */
  boolean befalls(String event, String stage, String id) {
    return dice(event, stage, id, 8) == 0;
  }

  /** What a fan-out makes of a record. Only one that may fail may also give nothing. */
  List<String> childrenOf(Step step, String id) {
    int count = dice("children", step.name, id, 3) + (step.kind == Kind.FLAT_MAP ? 1 : 0);
    return IntStream.range(0, count).mapToObj(child -> id + "." + child).toList();
  }

  boolean isTooBig(String id) {
    return befalls("too big", "", id);
  }

  Chain<Child> build(Chain<Parent> parents) {
    Chain<Child> chain = parents.map(parent -> item(parent.fates())).named(FIRST_STAGE);
    for (Step step : steps) {
      chain = append(chain, step).named(step.name);
      if (step.guarded) {
        chain = chain.requiring(record -> failIf("lacks", step, (Child) record));
      }
    }
    return chain;
  }

  private Chain<Child> append(Chain<Child> chain, Step step) {
    return switch (step.kind) {
      case FILTER -> chain.filter(item -> !befalls("filtered", step.name, item.id()));
      case FLAT_MAP -> chain.<Child>flatMap((item, out) -> explode(step, item).forEach(out::emit));
      case TRY_MAP ->
          step.policy == null
              ? chain.tryMap(item -> failIf("fails", step, item))
              : chain.tryMap(item -> failIf("fails", step, item), step.policy);
      case TRY_FILTER ->
          chain.tryFilter(
              item -> !befalls("filtered", step.name, failIf("fails", step, item).id()),
              step.policy);
      case TRY_FLAT_MAP ->
          chain.tryFlatMap(item -> explode(step, failIf("fails", step, item)), step.policy);
    };
  }

  private List<Child> explode(Step step, Child item) {
    return childrenOf(step, item.id()).stream().map(this::item).toList();
  }

  private Child failIf(String event, Step step, Child item) {
    if (befalls(event, step.name, item.id())) {
      throw Errors.CHECK_FAILED.because(event);
    }
    return item;
  }

  private Child item(String id) {
    return new Child(id, "", isTooBig(id) ? 300 : 1);
  }

  private int dice(String event, String stage, String id, int sides) {
    return new SplittableRandom(salt + Objects.hash(event, stage, id)).nextInt(sides);
  }

  private static ErrorPolicy policyOrNone(RandomGenerator random) {
    return random.nextInt(3) == 0 ? null : policy(random);
  }

  private static ErrorPolicy policy(RandomGenerator random) {
    return random.nextInt(25) == 0
        ? ErrorPolicy.FAIL
        : random.nextInt(3) == 0 ? ErrorPolicy.SKIP : ErrorPolicy.TO_ERROR;
  }
}
