package dev.weir.simulation;

import dev.weir.api.error.ErrorPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Random stages, sinks and policies. What happens to a record in each of them follows from a hash
 * of its id, so that an {@link Expectation} can work it out without the engine. A null policy is
 * not set.
 *
 * @param strict false once the policy {@code fail} has been changed to {@code to_error} everywhere
 * @param fixedQuarters how many in four of the failures have had their cause removed
 */
record GeneratedPipeline(
    long salt,
    @Nullable ErrorPolicy defaultPolicy,
    @Nullable ErrorPolicy decodePolicy,
    List<Step> steps,
    List<Target> targets,
    boolean strict,
    int fixedQuarters) {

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
    ACCUMULATE,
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
        salt, defaultPolicy, decodePolicy, longer, targets, strict, fixedQuarters);
  }

  GeneratedPipeline lenient() {
    return new GeneratedPipeline(
        salt, defaultPolicy, decodePolicy, steps, targets, false, fixedQuarters);
  }

  /** A replay treats {@code fail} as {@code to_error} by itself, so this is strict again. */
  GeneratedPipeline fixed(int quarters) {
    return new GeneratedPipeline(salt, defaultPolicy, decodePolicy, steps, targets, true, quarters);
  }

  boolean has(Operator operator) {
    return steps.stream().anyMatch(step -> step.operator == operator);
  }

  boolean holdsRecords() {
    return has(Operator.HOLD) || has(Operator.ACCUMULATE);
  }

  /** The policy that the plan is given, which is never {@code fail} once it has been relaxed. */
  @Nullable ErrorPolicy setting(@Nullable ErrorPolicy policy) {
    boolean mayStop =
        policy == ErrorPolicy.FAIL || (policy == null && defaultPolicy != ErrorPolicy.SKIP);
    return !strict && mayStop ? ErrorPolicy.TO_ERROR : policy;
  }

  /** Whether the record fails in this way here, as one in twelve does until its cause is fixed. */
  boolean fails(Flaw how, String stage, String id) {
    int hash = hash(how.name(), stage, id, 48);
    return hash < 4 && hash >= fixedQuarters;
  }

  boolean isUnwanted(String stage, String id) {
    return hash("unwanted", stage, id, 6) == 0;
  }

  /** Its amount does not fit a column of 8 bits. A fixed pipeline's tables are wider. */
  boolean isTooBig(String id) {
    return hash("too big", "", id, 16) == 0;
  }

  /** What a fan-out makes of a record. Only a {@code tryFlatMap} may give no child. */
  List<String> childrenOf(Step step, String id) {
    int count = hash("children", step.name, id, 3) + (step.operator == Operator.FLAT_MAP ? 1 : 0);
    // Now and then it makes more than a small budget holds. The children of such a record never do.
    boolean isWide =
        count > 0
            && id.chars().filter(c -> c == '.').count() < 2
            && hash("wide", step.name, id, 24) == 0;
    return IntStream.rangeClosed(1, isWide ? 40 : count)
        .mapToObj(child -> id + "." + child)
        .toList();
  }

  int dedupeKeyOf(String id) {
    return hash("key", "", id, 8);
  }

  private int hash(String what, String stage, String id, int sides) {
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
