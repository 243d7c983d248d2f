package dev.weir.engine.chain;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.Collector;
import java.util.function.Predicate;

/** The template of {@link Chain#filter} and {@link Chain#tryFilter}. */
final class FilterOperator implements Collector<Object> {
  private final Predicate<Object> predicate;
  private final Stage stage;
  private final Collector<Object> next;

  FilterOperator(Predicate<Object> predicate, Stage stage, Collector<Object> next) {
    this.predicate = predicate;
    this.stage = stage;
    this.next = next;
  }

  @Override
  public void collect(Object record) {
    try {
      if (!predicate.test(record)) {
        stage.countFiltered();
        return;
      }
    } catch (Throwable e) {
      stage.operatorFailed(record, e);
      return;
    }
    stage.countPassed(1);
    next.collect(record);
  }
}
