package dev.weir.simulation;

import static java.util.Objects.requireNonNull;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.ChainFactory;
import dev.weir.api.chain.Collector;
import dev.weir.api.chain.Emitter;
import dev.weir.api.chain.StageLifecycle;
import dev.weir.api.chain.WorkerContext;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.type.Row;
import dev.weir.simulation.GeneratedPipeline.Flaw;
import dev.weir.simulation.GeneratedPipeline.Step;
import dev.weir.simulation.GeneratedPipeline.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The code that a user would have written for a {@link GeneratedPipeline}. */
record GeneratedChain(World world, GeneratedPipeline pipeline) implements ChainFactory<Row, Row> {
  @Override
  public Chain<Row> build(Chain<Row> records, WorkerContext context) {
    Chain<Row> chain = records;
    for (Step step : pipeline.steps()) {
      chain = append(chain, step).named(step.name());
      if (step.guarded()) {
        chain = chain.requiring(row -> unless(Flaw.LACKS_FIELD, step.name(), (Row) row));
      }
    }
    return chain;
  }

  @Nullable Predicate<Row> conditionOf(Target target) {
    String name = target.name();
    return switch (target.condition()) {
      case NONE -> null;
      case FILTERS -> row -> isWanted(name, row);
      case MAY_FAIL -> row -> isWanted(name, unless(Flaw.BREAKS_CONDITION, name, row));
    };
  }

  private Chain<Row> append(Chain<Row> chain, Step step) {
    String name = step.name();
    ErrorPolicy policy = pipeline.setting(step.policy());
    return switch (step.operator()) {
      case MAP -> chain.map(this::maybeSlow);
      case INSPECT -> chain.inspect(_ -> maybeBug());
      case FILTER -> chain.filter(row -> isWanted(name, row));
      case REMEMBER -> chain.filter(firstSight());
      case FLAT_MAP -> chain.<Row>flatMap((row, out) -> emitAll(explode(step, row), out));
      case TRY_MAP ->
          policy == null
              ? chain.tryMap(row -> lookUp(name, row))
              : chain.tryMap(row -> lookUp(name, row), policy);
      case TRY_FILTER ->
          chain.tryFilter(
              row -> isWanted(name, unless(Flaw.INVALID, name, row)), requireNonNull(policy));
      case TRY_FLAT_MAP ->
          chain.tryFlatMap(
              row -> explode(step, unless(Flaw.INVALID, name, row)), requireNonNull(policy));
      case HOLD -> chain.<Row>through(Buffer::new);
      case ACCUMULATE -> chain.<Row>through(out -> new Accumulator(out, pipeline.salt() % 2 == 0));
      case DEDUPE ->
          chain.dedupe(
              row -> pipeline.dedupeKeyOf(IdFormat.idOf(row)), 100, requireNonNull(policy));
    };
  }

  /** A replay may pass one record twice, on its way to two of its children. */
  private Predicate<Row> firstSight() {
    Set<String> seen = new HashSet<>();
    return row -> pipeline.fixedQuarters() > 0 || seen.add(IdFormat.idOf(row));
  }

  private boolean isWanted(String stage, Row row) {
    return !pipeline.isUnwanted(stage, IdFormat.idOf(row));
  }

  private List<Row> explode(Step step, Row row) {
    return pipeline.childrenOf(step, IdFormat.idOf(row)).stream()
        .map(id -> IdFormat.rowOf(pipeline, id))
        .toList();
  }

  private void emitAll(List<Row> children, Emitter<Row> out) {
    long stepsBefore = world.steps();
    children.forEach(out::emit);
    world.noteIf(world.steps() > stepsBefore, Event.FAN_OUT_WAITED);
  }

  private Row lookUp(String stage, Row row) {
    if (world.injects(Fault.LOOKUP_DOWN)) {
      throw Faults.outage();
    }
    return unless(Flaw.INVALID, stage, row);
  }

  private Row maybeSlow(Row row) {
    if (world.injects(Fault.STAGE_SLOW)) {
      world.spend(Duration.ofMillis(60));
    }
    return row;
  }

  private void maybeBug() {
    if (world.injects(Fault.BUG)) {
      throw new IllegalStateException(Faults.SECRET);
    }
  }

  private Row unless(Flaw flaw, String stage, Row row) {
    if (pipeline.fails(flaw, stage, IdFormat.idOf(row))) {
      throw Errors.CHECK_FAILED.because("generated").with(ErrorField.VALUE, Faults.SECRET);
    }
    return row;
  }

  /**
   * Holds records until it has six, or is drained. It writes them to a service that may be down.
   */
  private final class Accumulator implements Collector<Row>, StageLifecycle {
    private final Emitter<Row> out;
    private final boolean saysWhenEmpty;
    private final List<Row> held = new ArrayList<>();

    Accumulator(Emitter<Row> out, boolean saysWhenEmpty) {
      this.out = out;
      this.saysWhenEmpty = saysWhenEmpty;
    }

    @Override
    public void collect(Row record) {
      held.add(record);
      if (held.size() == 6) {
        drain();
      }
    }

    @Override
    public void drain() {
      if (world.injects(Fault.LOOKUP_DOWN)) {
        throw Faults.outage();
      }
      List<Row> batch = List.copyOf(held);
      held.clear();
      batch.forEach(out::emit);
    }

    @Override
    public boolean isHolding() {
      return saysWhenEmpty ? !held.isEmpty() : StageLifecycle.super.isHolding();
    }
  }

  /** Holds records until it has four, or is flushed. */
  static final class Buffer<T> implements Collector<T>, StageLifecycle {
    private final Emitter<T> out;
    private final List<T> held = new ArrayList<>();

    Buffer(Emitter<T> out) {
      this.out = out;
    }

    @Override
    public void collect(T record) {
      held.add(record);
      if (held.size() == 4) {
        flush();
      }
    }

    @Override
    public void flush() {
      List<T> batch = List.copyOf(held);
      held.clear();
      batch.forEach(out::emit);
    }
  }
}
