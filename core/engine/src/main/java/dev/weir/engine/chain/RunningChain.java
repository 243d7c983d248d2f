package dev.weir.engine.chain;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Settings;
import dev.weir.api.chain.ChainFactory;
import dev.weir.api.chain.Collector;
import dev.weir.api.chain.StageLifecycle;
import dev.weir.api.source.Meta;
import dev.weir.api.source.TombstoneFilter;
import dev.weir.binding.fused.FusedStep;
import dev.weir.binding.fused.NotFusable;
import dev.weir.binding.fused.Tally;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** One worker's instance of a chain, from its first stage to the collector of its output. */
public final class RunningChain<I> {
  private final ChainHost host;
  private final List<ChainDefinition.Step> steps;
  private final List<Stage> stages;
  private final Deque<Operator> holdingStages = new ArrayDeque<>();
  private final Collector<Object> entry;
  private final boolean isEntryRedirected;
  private final boolean hasFanOut;

  @SuppressWarnings("unchecked") // Chain's signatures have matched each stage to the next.
  public <O> RunningChain(
      ChainFactory<I, O> factory,
      ChainHost host,
      OperatorClasses classes,
      Collector<? super O> output) {
    this.host = host;
    steps = ((ChainDefinition<O>) factory.build(new ChainDefinition<>(List.of()), host)).steps();
    stages = steps.stream().map(step -> host.newOperatorStage(step.name(), step.policy())).toList();
    List<String> fanOuts = new ArrayList<>();
    for (int i = 0; i < steps.size(); i++) {
      stages.get(i).place(steps.get(i), i, fanOuts.size());
      String fanOut = steps.get(i).fanOut();
      if (fanOut != null) {
        fanOuts.add(fanOut);
      }
    }
    hasFanOut = !fanOuts.isEmpty();
    Collector<Object> last = (Collector<Object>) output;
    Collector<Object> next = last;
    Map<String, Collector<Object>> inputs = new HashMap<>();
    for (int i = steps.size() - 1; i >= 0; i--) {
      next = instantiate(i, classes, next);
      inputs.put(steps.get(i).name(), next);
    }
    entry = host.rules.entry(host, next, name -> inputs.getOrDefault(name, last));
    isEntryRedirected = !entry.equals(next);
    host.outline =
        new ChainOutline(stages.stream().map(Stage::name).toList(), fanOuts, mayHoldRecords());
  }

  /** Makes the operators of one step, once the later steps have theirs. Returns its input. */
  private Collector<Object> instantiate(
      int index, OperatorClasses classes, Collector<Object> next) {
    ChainDefinition.Step step = steps.get(index);
    Stage stage = stages.get(index);
    Collector<Object> input = step.fanOut() == null ? next : host.rules.afterFanOut(stage, next);
    if (!step.isDedupe() || host.rules.dedupes()) {
      input = classes.instantiate(step.template(), index, step.function(), stage, input);
    }
    if (input instanceof Operator operator && operator.lifecycle() != null) {
      holdingStages.addFirst(operator);
      stages.subList(index + 1, stages.size()).forEach(Stage::placeAfterHoldingStage);
    }
    Settings.require(
        !step.isDedupe() || !mayHoldRecords(),
        "dedupe",
        "cannot tell what becomes of records that a later stage holds back");
    return step.guard() == null
        ? input
        : classes.instantiate(Operator.OfRequire.class, index, step.guard(), stage, input);
  }

  public void collect(I record) {
    entry.collect(record);
    host.rethrowAbort();
  }

  /** The stages' fused forms. Throws {@link NotFusable} if one has none. */
  public List<FusedStep> fusedSteps() {
    if (isEntryRedirected) {
      throw new NotFusable("it lets only some of its records through");
    }
    List<FusedStep> fused = new ArrayList<>();
    for (ChainDefinition.Step step : steps) {
      if (step.fused() == null) {
        throw new NotFusable(
            "its stage " + step.name() + (step.isDedupe() ? " is a dedupe" : " is Java code"));
      }
      fused.add(step.fused());
    }
    return fused;
  }

  /** False if the current batch's fan-outs must wait for the sinks before they record more. */
  public boolean hasRoomForPaths() {
    return !hasFanOut || host.delivery().pathBytes() <= host.bufferLimitBytes();
  }

  /** Counts what fused code has done with the current payload, as the stages would have. */
  public void count(Tally tally) {
    long records = tally.records();
    for (int i = 0; i < stages.size(); i++) {
      records = stages.get(i).count(records, tally.filtered(i), tally.emitted(i));
    }
    if (hasFanOut) {
      tally.forEachParent(
          (step, firstChild, parent) -> stages.get(step).addPath(firstChild, parent));
    }
  }

  /** False if a filter drops the tombstone, or it could overtake a record that a stage holds. */
  public boolean passesTombstone(Meta tombstone) {
    return !mayHoldRecords()
        && steps.stream()
            .allMatch(
                step -> !step.isFilter() || TombstoneFilter.passes(step.function(), tombstone));
  }

  /** Flushes each holding stage in order. Returns whether one of them still holds a record. */
  public boolean flush() {
    List<StageLifecycle> holding = new ArrayList<>(0);
    forEachHoldingStage(
        lifecycle -> {
          lifecycle.flush();
          if (lifecycle.isHolding()) {
            holding.add(lifecycle);
          }
        });
    return !holding.isEmpty();
  }

  /** Drains each holding stage in order, after a flush for what the earlier ones have emitted. */
  public void drain() {
    forEachHoldingStage(
        lifecycle -> {
          lifecycle.flush();
          lifecycle.drain();
        });
  }

  public boolean mayHoldRecords() {
    return !holdingStages.isEmpty();
  }

  public boolean hasDedupe() {
    return steps.stream().anyMatch(ChainDefinition.Step::isDedupe);
  }

  public List<Stage> stages() {
    return stages;
  }

  private void forEachHoldingStage(Consumer<StageLifecycle> action) {
    for (Operator holding : holdingStages) {
      try {
        action.accept(requireNonNull(holding.lifecycle()));
      } catch (Throwable e) {
        throw holding.stage.withoutPosition(holding.stage.outageOrBug(e));
      }
      host.rethrowAbort();
    }
  }
}
