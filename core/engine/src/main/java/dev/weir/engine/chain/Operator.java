package dev.weir.engine.chain;

import static java.util.Objects.requireNonNull;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.Collector;
import dev.weir.api.chain.Emitter;
import dev.weir.api.chain.StageLifecycle;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Calls one stage's function, and gives the result to the next stage. The subclasses are templates:
 * each stage runs a hidden copy of its template, so that each call site sees one receiver class and
 * the JIT inlines it, whatever else the JVM has run. Templates therefore share no code on a
 * record's path. So that it can be copied, a template is not a record, has no lambdas or nested
 * classes, and never refers to its own class.
 *
 * <p>The copy of a nested class cannot give its simple name, so the templates that users get as
 * their {@link Emitter} are top-level classes.
 */
abstract class Operator implements Collector<Object> {
  final Stage stage;
  final Collector<Object> next;

  Operator(Stage stage, Collector<Object> next) {
    this.stage = stage;
    this.next = next;
  }

  /** Not null for a user's stage that may hold records back, and emit them later. */
  @Nullable StageLifecycle lifecycle() {
    return null;
  }

  static final class OfMap extends Operator {
    private final Function<Object, Object> function;

    OfMap(Function<Object, Object> function, Stage stage, Collector<Object> next) {
      super(stage, next);
      this.function = function;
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

  static final class OfTryMap extends Operator {
    private final Chain.Transform<Object, Object> transform;

    OfTryMap(Chain.Transform<Object, Object> transform, Stage stage, Collector<Object> next) {
      super(stage, next);
      this.transform = transform;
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

  static final class OfFilter extends Operator {
    private final Predicate<Object> predicate;

    OfFilter(Predicate<Object> predicate, Stage stage, Collector<Object> next) {
      super(stage, next);
      this.predicate = predicate;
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

  static final class OfInspect extends Operator {
    private final Consumer<Object> observer;

    OfInspect(Consumer<Object> observer, Stage stage, Collector<Object> next) {
      super(stage, next);
      this.observer = observer;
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

  /**
   * The template of {@link Chain#requiring}. It shares the stage of the operator that it guards.
   */
  static final class OfRequire extends Operator {
    private final Consumer<Object> check;

    OfRequire(Consumer<Object> check, Stage stage, Collector<Object> next) {
      super(stage, next);
      this.check = check;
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

  static final class OfDedupe extends Operator {
    private final SeenKeys seen;

    OfDedupe(SeenKeys seen, Stage stage, Collector<Object> next) {
      super(stage, next);
      this.seen = seen;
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

  static final class OfTryFlatMap extends Operator {
    private final Chain.Transform<Object, List<Object>> transform;

    OfTryFlatMap(
        Chain.Transform<Object, List<Object>> transform, Stage stage, Collector<Object> next) {
      super(stage, next);
      this.transform = transform;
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
}
