package dev.weir.engine.chain;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.Collector;
import java.util.function.Consumer;

/** The template of {@link Chain#requiring}. It shares the stage of the operator that it guards. */
final class RequireOperator implements Collector<Object> {
  private final Consumer<Object> check;
  private final Stage stage;
  private final Collector<Object> next;

  RequireOperator(Consumer<Object> check, Stage stage, Collector<Object> next) {
    this.check = check;
    this.stage = stage;
    this.next = next;
  }

  @Override
  public void collect(Object record) {
    try {
      check.accept(record);
    } catch (Throwable e) {
      stage.requirementFailed(record, e);
      return;
    }
    next.collect(record);
  }
}
