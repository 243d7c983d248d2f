package dev.weir.engine.chain;

import dev.weir.api.Settings;
import dev.weir.api.chain.ChainFactory;
import dev.weir.api.chain.Collector;
import dev.weir.api.chain.StageLifecycle;
import dev.weir.api.source.Meta;
import dev.weir.api.source.TombstoneFilter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** One build of a chain, from its first stage to the collector of its output. */
public final class RunningChain<I> {
  private final ChainHost host;
  private final List<Stage> stages;
  private final Deque<Holder> holders = new ArrayDeque<>();
  private final Collector<Object> head;
  private final boolean dedupes;
  private final List<Object> filters;

  /** A stage that may hold records back. */
  private record Holder(Stage stage, StageLifecycle lifecycle) {}

  @SuppressWarnings("unchecked") // Chain's signatures have matched each stage to the next.
  public <O> RunningChain(
      ChainFactory<I, O> factory,
      ChainHost host,
      OperatorClasses classes,
      Collector<? super O> output) {
    this.host = host;
    List<ChainSketch.Step> steps =
        ((ChainSketch<O>) factory.build(new ChainSketch<>(List.of()), host)).steps();
    stages = steps.stream().map(step -> host.newOperatorStage(step.name(), step.policy())).toList();
    List<String> fanOuts = new ArrayList<>();
    for (int i = 0; i < steps.size(); i++) {
      String fanOut = steps.get(i).fanOut();
      stages.get(i).place(i, fanOuts.size(), fanOut);
      if (fanOut != null) {
        fanOuts.add(fanOut);
      }
    }
    Gates gates = new Gates(host);
    Collector<Object> next = (Collector<Object>) output;
    for (int i = steps.size() - 1; i >= 0; i--) {
      ChainSketch.Step step = steps.get(i);
      next = gates.after(stages.get(i), next);
      // A replayed record is never dropped as a duplicate.
      if (!host.isReplay() || step.template() != DedupeOperator.class) {
        if (step.template() == FilterOperator.class && step.policy() != null) {
          stages.get(i).expectFailures();
        }
        next = classes.instantiate(step.template(), i, step.function(), stages.get(i), next);
      }
      if (next instanceof UserStage user && user.collector() instanceof StageLifecycle lifecycle) {
        holders.addFirst(new Holder(stages.get(i), lifecycle));
        stages.subList(i + 1, stages.size()).forEach(Stage::placeBehindHolder);
      }
      Settings.require(
          step.template() != DedupeOperator.class || holders.isEmpty(),
          "dedupe",
          "cannot tell what becomes of records that a later stage holds back");
      if (step.guard() != null) {
        next = classes.instantiate(RequireOperator.class, i, step.guard(), stages.get(i), next);
      }
      gates.addEntry(step.name(), next);
    }
    head = gates.head(next, (Collector<Object>) output);
    dedupes = steps.stream().anyMatch(step -> step.template() == DedupeOperator.class);
    filters =
        steps.stream()
            .filter(step -> step.template() == FilterOperator.class)
            .map(ChainSketch.Step::function)
            .toList();
    host.built(new Outline(stages.stream().map(Stage::name).toList(), fanOuts, !holders.isEmpty()));
  }

  /** Runs a payload's record through all stages. */
  public void collect(I record) {
    head.collect(record);
    host.rethrowHalt();
  }

  /** False if a filter drops it, or it could overtake a record that a stage holds back. */
  public boolean passesTombstone(Meta tombstone) {
    return holders.isEmpty()
        && filters.stream().allMatch(filter -> TombstoneFilter.passes(filter, tombstone));
  }

  /** Returns whether a stage still holds anything. */
  public boolean flush() {
    List<StageLifecycle> holding = new ArrayList<>(0);
    tellHolders(
        lifecycle -> {
          lifecycle.flush();
          if (lifecycle.isHolding()) {
            holding.add(lifecycle);
          }
        });
    return !holding.isEmpty();
  }

  /**
   * Drains each stage in order; a later one is flushed again, for what an earlier one has emitted.
   */
  public void drain() {
    tellHolders(
        lifecycle -> {
          lifecycle.flush();
          lifecycle.drain();
        });
  }

  /** Whether what comes out may stem from an earlier payload than the one in hand. */
  public boolean holdsRecords() {
    return !holders.isEmpty();
  }

  /** Refuses stages that would lose a change, or let another overtake it. */
  public void requireFitForChanges() {
    Settings.require(
        !dedupes, "dedupe", "would drop a row's later changes; a change stream needs none");
    Settings.require(
        holders.isEmpty(), "chain", "a stage cannot hold back the records of a change stream");
  }

  public List<Stage> stages() {
    return stages;
  }

  private void tellHolders(Consumer<StageLifecycle> event) {
    for (Holder holder : holders) {
      try {
        event.accept(holder.lifecycle);
      } catch (Throwable e) {
        throw holder.stage.untraced(holder.stage.outageOrBug(e));
      }
      host.rethrowHalt();
    }
  }
}
