package dev.weir.engine.chain;

import static java.util.Objects.requireNonNull;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.Collector;
import java.util.List;

/** The template of {@link Chain#tryFlatMap}. */
final class TryFlatMapOperator implements Collector<Object> {
  private final Chain.Transform<Object, List<Object>> transform;
  private final Stage stage;
  private final Collector<Object> next;

  TryFlatMapOperator(
      Chain.Transform<Object, List<Object>> transform, Stage stage, Collector<Object> next) {
    this.transform = transform;
    this.stage = stage;
    this.next = next;
  }

  @Override
  public void collect(Object record) {
    stage.beginFanOut();
    List<Object> results;
    try {
      results = transform.apply(record);
    } catch (Throwable e) {
      stage.transformFailed(record, e);
      return;
    }
    int size;
    try {
      size = results.size();
      for (int i = 0; i < size; i++) {
        Object result = requireNonNull(results.get(i), "null was emitted");
        stage.countEmitted();
        next.collect(result);
      }
    } catch (Throwable e) {
      if (stage.handleAbortedFanOut(record, e)) {
        return;
      }
      throw stage.outageOrBug(e);
    }
    if (size == 0) {
      stage.countFiltered();
    } else {
      stage.countPassed(1);
    }
  }
}
