package dev.weir.engine.chain;

import static java.util.Objects.requireNonNull;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.Collector;
import dev.weir.api.chain.Emitter;
import dev.weir.api.chain.StageLifecycle;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The template of {@link Chain#through}. */
final class CustomOperator extends Operator implements Emitter<Object> {
  private final Collector<Object> collector;

  CustomOperator(
      Function<Emitter<Object>, Collector<Object>> factory, Stage stage, Collector<Object> next) {
    super(stage, next);
    this.collector = factory.apply(this);
  }

  @Override
  @Nullable StageLifecycle lifecycle() {
    return collector instanceof StageLifecycle lifecycle ? lifecycle : null;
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
