package dev.weir.engine.chain;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.Collector;
import java.util.function.Consumer;

/** The template of {@link Chain#inspect}. */
final class InspectOperator implements Collector<Object> {
  private final Consumer<Object> observer;
  private final Stage stage;
  private final Collector<Object> next;

  InspectOperator(Consumer<Object> observer, Stage stage, Collector<Object> next) {
    this.observer = observer;
    this.stage = stage;
    this.next = next;
  }

  @Override
  public void collect(Object record) {
    try {
      observer.accept(record);
    } catch (Throwable e) {
      stage.operatorFailed(record, e);
      return;
    }
    stage.countPassed(1);
    next.collect(record);
  }
}
