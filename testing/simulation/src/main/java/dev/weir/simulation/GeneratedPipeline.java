package dev.weir.simulation;

import dev.weir.api.error.ErrorPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Random stages, sinks and policies. What befalls a record at each of them follows from a hash of
 * its id, so that a {@link Forecast} can work it out without the engine. A null policy is not set.
 *
 * @param strict false once the policy {@code fail} has been changed to {@code to_error} everywhere
 * @param mendedQuarters how many in four of the failures have had their cause removed
 */
record GeneratedPipeline(
    long salt,
    @Nullable ErrorPolicy defaultPolicy,
    @Nullable ErrorPolicy decodePolicy,
    List<Step> steps,
    List<Target> targets,
    boolean strict,
    int mendedQuarters) {

  enum Operator {
    MAP,
    /** It has a bug now and then. */
    INSPECT,
    FILTER,
    /** It drops what it has seen, so a chain that outlived an undelivered record would lose it. */
    REMEMBER,
    FLAT_MAP,
    /** It looks something up, in a service that is down now and then. */
    TRY_MAP,
    TRY_FILTER,
    TRY_FLAT_MAP,
    /** It holds records back across payloads. */
    HOLD,
    /** It holds records back across polled batches too, until it is full or drained. */
    HOARD,
    DEDUPE
  }

  enum Storage {
    APPEND,
    KEYED,
    REPLY
  }

  enum Condition {
    NONE,
    FILTERS,
    MAY_FAIL
  }

  enum Flaw {
    UNREADABLE,
    LACKS_FIELD,
    INVALID,
    BREAKS_CONDITION,
    REJECTED
  }

  record Step(String name, Operator operator, @Nullable ErrorPolicy policy, boolean guarded) {}

  record Target(String name, Storage storage, Condition condition, @Nullable ErrorPolicy policy) {}

  /** Has up to three steps of these operators, and a sink for each storage. */
  static GeneratedPipeline random(World world, List<Operator> operators, List<Storage> storages) {
    List<Step> steps = new ArrayList<>();
    for (int left = world.random.nextInt(4); left > 0; left--) {
      Operator operator = world.anyOf(operators);
      ErrorPolicy policy = operator == Operator.TRY_MAP ? policyOrNone(world) : policy(world);
      steps.add(new Step("step-" + (steps.size() + 1), operator, policy, world.oneIn(5)));
    }
    List<Target> targets = new ArrayList<>();
    for (Storage storage : storages) {
      Condition condition =
          world.oneIn(2) ? Condition.NONE : world.oneIn(2) ? Condition.FILTERS : Condition.MAY_FAIL;
      targets.add(
          new Target("sink-" + (targets.size() + 1), storage, condition, policyOrNone(world)));
    }
    return new GeneratedPipeline(
        world.random.nextLong(), policyOrNone(world), policyOrNone(world), steps, targets, true, 0);
  }

  GeneratedPipeline startingWith(Operator operator) {
    List<Step> longer = new ArrayList<>(steps);
    longer.addFirst(new Step("step-0", operator, ErrorPolicy.TO_ERROR, false));
    return new GeneratedPipeline(
        salt, defaultPolicy, decodePolicy, longer, targets, strict, mendedQuarters);
  }

  GeneratedPipeline lenient() {
    return new GeneratedPipeline(
        salt, defaultPolicy, decodePolicy, steps, targets, false, mendedQuarters);
  }

  /** A replay treats {@code fail} as {@code to_error} by itself, so this is strict again. */
  GeneratedPipeline mended(int quarters) {
    return new GeneratedPipeline(salt, defaultPolicy, decodePolicy, steps, targets, true, quarters);
  }

  boolean has(Operator operator) {
    return steps.stream().anyMatch(step -> step.operator == operator);
  }

  boolean holdsRecords() {
    return has(Operator.HOLD) || has(Operator.HOARD);
  }

  /** What the plan is given for a policy. */
  @Nullable ErrorPolicy setting(@Nullable ErrorPolicy policy) {
    boolean mayStop =
        policy == ErrorPolicy.FAIL || (policy == null && defaultPolicy != ErrorPolicy.SKIP);
    return !strict && mayStop ? ErrorPolicy.TO_ERROR : policy;
  }

  /** Whether the record fails in this way here, as one in twelve does until it is mended. */
  boolean fails(Flaw how, String stage, String id) {
    int dice = dice(how.name(), stage, id, 48);
    return dice < 4 && dice >= mendedQuarters;
  }

  boolean isUnwanted(String stage, String id) {
    return dice("unwanted", stage, id, 6) == 0;
  }

  /** Its amount does not fit a column of 8 bits. A mended pipeline's tables are wider. */
  boolean isTooBig(String id) {
    return dice("too big", "", id, 16) == 0;
  }

  /** What a fan-out makes of a record. Only one that may fail may also give nothing. */
  List<String> childrenOf(Step step, String id) {
    int count = dice("children", step.name, id, 3) + (step.operator == Operator.FLAT_MAP ? 1 : 0);
    // Now and then it makes more than a small budget holds. Its children never do so too.
    boolean isWide =
        count > 0
            && id.chars().filter(c -> c == '.').count() < 2
            && dice("wide", step.name, id, 24) == 0;
    return IntStream.rangeClosed(1, isWide ? 40 : count)
        .mapToObj(child -> id + "." + child)
        .toList();
  }

  int dedupeKeyOf(String id) {
    return dice("key", "", id, 8);
  }

  private int dice(String what, String stage, String id, int sides) {
    return new SplittableRandom(salt + Objects.hash(what, stage) * 1_000_003L + id.hashCode())
        .nextInt(sides);
  }

  private static @Nullable ErrorPolicy policyOrNone(World world) {
    return world.oneIn(3) ? null : policy(world);
  }

  private static ErrorPolicy policy(World world) {
    return world.oneIn(20)
        ? ErrorPolicy.FAIL
        : world.oneIn(4) ? ErrorPolicy.SKIP : ErrorPolicy.TO_ERROR;
  }
}
