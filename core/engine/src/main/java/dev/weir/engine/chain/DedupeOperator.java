package dev.weir.engine.chain;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.Collector;

/** The template of {@link Chain#dedupe}. */
final class DedupeOperator implements Collector<Object> {
  private final SeenKeys seen;
  private final Stage stage;
  private final Collector<Object> next;

  DedupeOperator(SeenKeys seen, Stage stage, Collector<Object> next) {
    this.seen = seen;
    this.stage = stage;
    this.next = next;
  }

  @Override
  public void collect(Object record) {
    Object key;
    try {
      key = seen.keyOf(record);
    } catch (Throwable e) {
      stage.transformFailed(record, e);
      return;
    }
    if (key == null || seen.admit(key, record, stage, this)) {
      stage.countPassed(1);
      next.collect(record);
    }
  }
}
