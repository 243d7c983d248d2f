package dev.weir.engine.chain;

import static java.util.Objects.requireNonNull;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.Collector;
import dev.weir.api.chain.Emitter;
import java.util.function.Function;

/** The template of {@link Chain#through}. */
final class CustomOperator implements Collector<Object>, Emitter<Object>, RunningChain.UserStage {
  private final Stage stage;
  private final Collector<Object> next;
  private final Collector<Object> collector;

  CustomOperator(
      Function<Emitter<Object>, Collector<Object>> factory, Stage stage, Collector<Object> next) {
    this.stage = stage;
    this.next = next;
    this.collector = factory.apply(this);
  }

  @Override
  public Collector<?> collector() {
    return collector;
  }

  @Override
  public void collect(Object record) {
    stage.beginFanOut();
    try {
      collector.collect(record);
    } catch (Throwable e) {
      stage.operatorFailed(record, e);
      return;
    }
    stage.countPassed(1);
  }

  @Override
  public void emit(Object record) {
    requireNonNull(record, "null was emitted");
    stage.countEmitted();
    next.collect(record);
  }
}
