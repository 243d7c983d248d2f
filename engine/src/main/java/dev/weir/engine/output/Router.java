package dev.weir.engine.output;

import dev.weir.api.chain.Collector;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.plan.Route;
import java.util.List;

/** Gives each record to every sink whose route matches it. */
final class Router implements Collector<Object> {
  private final Stage stage;
  private final List<Branch<?>> branches;

  record Branch<T>(Route<T> route, Collector<T> sink) {
    boolean offer(Object candidate, Stage router) {
      if (!route.type().isInstance(candidate)) {
        return false;
      }
      T record = route.type().cast(candidate);
      try {
        if (route.when() != null && !route.when().test(record)) {
          return false;
        }
      } catch (Throwable e) {
        throw router.bug(e);
      }
      sink.collect(record);
      return true;
    }
  }

  Router(Stage stage, List<Branch<?>> branches) {
    this.stage = stage;
    this.branches = branches;
  }

  @Override
  public void collect(Object record) {
    boolean routed = false;
    for (int i = 0; i < branches.size(); i++) {
      routed |= branches.get(i).offer(record, stage);
    }
    if (routed) {
      stage.countPassed(1);
    } else {
      stage.countFiltered();
    }
  }
}
