package dev.weir.engine.chain;

import static java.util.Objects.requireNonNull;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.Collector;
import java.util.function.Function;

/** The template of {@link Chain#map}. */
final class MapOperator implements Collector<Object> {
  private final Function<Object, Object> function;
  private final Stage stage;
  private final Collector<Object> next;

  MapOperator(Function<Object, Object> function, Stage stage, Collector<Object> next) {
    this.function = function;
    this.stage = stage;
    this.next = next;
  }

  @Override
  public void collect(Object record) {
    Object result;
    try {
      result = requireNonNull(function.apply(record), "map returned null");
    } catch (Throwable e) {
      stage.operatorFailed(record, e);
      return;
    }
    stage.countPassed(1);
    next.collect(result);
  }
}
