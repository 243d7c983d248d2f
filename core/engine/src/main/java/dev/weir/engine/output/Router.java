package dev.weir.engine.output;

import dev.weir.api.chain.Collector;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.plan.SinkRoute;
import java.util.List;

/**
 * Gives each record to every sink whose route matches it. All conditions are tested first, so that
 * a record on which a condition throws reaches no sink.
 */
public final class Router implements Collector<Object> {
  private final ProcessingContext context;
  private final Stage stage;
  private final List<Branch<?>> branches;
  private final boolean[] matches;

  public record Branch<T>(SinkRoute<T> route, Collector<T> sink) {
    boolean matches(Object record) {
      return route.type().isInstance(record)
          && (route.when() == null || route.when().test(route.type().cast(record)));
    }

    void collect(Object record) {
      sink.collect(route.type().cast(record));
    }
  }

  Router(ProcessingContext context, Stage stage, List<Branch<?>> branches) {
    this.context = context;
    this.stage = stage;
    this.branches = branches;
    this.matches = new boolean[branches.size()];
  }

  @Override
  public void collect(Object record) {
    for (int i = 0; i < matches.length; i++) {
      try {
        matches[i] = branches.get(i).matches(record);
      } catch (Throwable e) {
        conditionFailed(branches.get(i).route(), record, e);
        return;
      }
    }
    boolean routed = false;
    for (int i = 0; i < matches.length; i++) {
      if (matches[i]) {
        if (routed) {
          context.pauseIfOverdrawn();
        }
        branches.get(i).collect(record);
        routed = true;
      }
    }
    count(routed);
  }

  public void count(boolean routed) {
    if (routed) {
      stage.countPassed(1);
    } else {
      stage.countFiltered();
    }
  }

  private void conditionFailed(SinkRoute<?> route, Object record, Throwable thrown) {
    if (thrown instanceof WeirException coded) {
      coded.with(ErrorField.SINK, route.name());
    }
    stage.conditionFailed(record, thrown, route.policy());
  }
}
