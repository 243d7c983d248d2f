package dev.weir.engine.chain;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.Collector;

/** The template of {@link Chain#tryMap}. */
final class TryMapOperator implements Collector<Object> {
  private final Chain.Transform<Object, Object> transform;
  private final Stage stage;
  private final Collector<Object> next;

  TryMapOperator(Chain.Transform<Object, Object> transform, Stage stage, Collector<Object> next) {
    this.transform = transform;
    this.stage = stage;
    this.next = next;
  }

  @Override
  public void collect(Object record) {
    Object result;
    try {
      result = transform.apply(record);
    } catch (Throwable e) {
      stage.transformFailed(record, e);
      return;
    }
    if (result == null) {
      stage.operatorFailed(record, new NullPointerException("tryMap returned null"));
      return;
    }
    stage.countPassed(1);
    next.collect(result);
  }
}
