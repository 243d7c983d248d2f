package dev.weir.engine.chain;

import static java.util.Objects.requireNonNull;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.Collector;
import dev.weir.api.chain.Emitter;
import java.util.function.BiConsumer;

/** The template of {@link Chain#flatMap}. */
final class FlatMapOperator extends Operator implements Emitter<Object> {
  private final BiConsumer<Object, Emitter<Object>> function;

  FlatMapOperator(
      BiConsumer<Object, Emitter<Object>> function, Stage stage, Collector<Object> next) {
    super(stage, next);
    this.function = function;
  }

  @Override
  public void collect(Object record) {
    stage.beginFanOut();
    try {
      function.accept(record, this);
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
