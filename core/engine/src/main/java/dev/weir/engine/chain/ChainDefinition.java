package dev.weir.engine.chain;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Settings;
import dev.weir.api.chain.Chain;
import dev.weir.api.chain.Collector;
import dev.weir.api.chain.Emitter;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.binding.fused.FusedStep;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps that a chain factory has defined, from which a worker builds its chain. */
record ChainDefinition<T>(List<Step> steps) implements FusibleChain<T> {

  private static final Set<Class<?>> FAN_OUTS =
      Set.of(FlatMapOperator.class, Operator.OfTryFlatMap.class, CustomOperator.class);

  /**
   * @param template the class of the step's operator
   * @param function the first argument of that operator's constructor
   * @param guard the check that {@link Chain#requiring} has added, if any
   */
  record Step(
      String name,
      Class<?> template,
      Object function,
      @Nullable ErrorPolicy policy,
      @Nullable Consumer<Object> guard,
      @Nullable String description,
      @Nullable FusedStep fused) {

    boolean isFilter() {
      return template == Operator.OfFilter.class;
    }

    boolean isDedupe() {
      return template == Operator.OfDedupe.class;
    }

    /** For a fan-out, the name by which error records refer to it. Otherwise null. */
    @Nullable String fanOut() {
      return FAN_OUTS.contains(template) ? Objects.requireNonNullElse(description, name) : null;
    }
  }

  @Override
  public <R> Chain<R> map(Function<? super T, ? extends R> function) {
    return then("map", Operator.OfMap.class, function, null);
  }

  @Override
  public Chain<T> filter(Predicate<? super T> predicate) {
    return then("filter", Operator.OfFilter.class, predicate, null);
  }

  @Override
  public Chain<T> inspect(Consumer<? super T> observer) {
    return then("inspect", Operator.OfInspect.class, observer, null);
  }

  @Override
  public <R> Chain<R> tryMap(Transform<? super T, ? extends R> transform) {
    return then("try-map", Operator.OfTryMap.class, transform, null);
  }

  @Override
  public <R> Chain<R> tryMap(Transform<? super T, ? extends R> transform, ErrorPolicy policy) {
    return then("try-map", Operator.OfTryMap.class, transform, policy);
  }

  @Override
  public Chain<T> tryFilter(Predicate<? super T> predicate, ErrorPolicy policy) {
    return then("try-filter", Operator.OfFilter.class, predicate, policy);
  }

  @Override
  public <R> Chain<R> tryFlatMap(
      Transform<? super T, ? extends List<? extends R>> transform, ErrorPolicy policy) {
    return then("try-flat-map", Operator.OfTryFlatMap.class, transform, policy);
  }

  @Override
  @SuppressWarnings("unchecked") // The operator is only given records of this chain.
  public Chain<T> dedupe(
      Function<? super T, ? extends @Nullable Object> key, int maxKeys, ErrorPolicy policy) {
    Settings.require(maxKeys > 0, "max_keys", "must be at least 1");
    return then(
        "dedupe",
        Operator.OfDedupe.class,
        new SeenKeys((Function<Object, @Nullable Object>) key, maxKeys, steps.size()),
        policy);
  }

  @Override
  public Chain<T> requiring(Consumer<Object> check) {
    Step last = last();
    return changeLast(
        last.name, last.guard == null ? check : last.guard.andThen(check), last.description, null);
  }

  @Override
  public <R> Chain<R> flatMap(BiConsumer<? super T, Emitter<R>> function) {
    return then("flat-map", FlatMapOperator.class, function, null);
  }

  @Override
  public <R> Chain<R> through(Function<Emitter<R>, ? extends Collector<? super T>> stage) {
    return then("stage", CustomOperator.class, stage, null);
  }

  @Override
  public Chain<T> named(String name) {
    Settings.require(!name.isBlank(), "name", "a stage's name must not be blank");
    return changeLast(name, last().guard, last().description, last().fused);
  }

  @Override
  public Chain<T> describedAs(String description) {
    return changeLast(last().name, last().guard, description, last().fused);
  }

  @Override
  public Chain<T> fusedAs(FusedStep step) {
    return changeLast(last().name, last().guard, last().description, step);
  }

  private Step last() {
    Settings.require(!steps.isEmpty(), "chain", "named() and requiring() must follow their stage");
    return steps.getLast();
  }

  private Chain<T> changeLast(
      String name,
      @Nullable Consumer<Object> guard,
      @Nullable String text,
      @Nullable FusedStep fused) {
    Step changed =
        new Step(name, last().template, last().function, last().policy, guard, text, fused);
    return append(steps.subList(0, steps.size() - 1), changed);
  }

  private <R> Chain<R> then(
      String kind, Class<?> template, Object function, @Nullable ErrorPolicy policy) {
    String name = kind + "-" + (steps.size() + 1);
    return append(
        steps, new Step(name, template, requireNonNull(function), policy, null, null, null));
  }

  private static <R> Chain<R> append(List<Step> steps, Step step) {
    Settings.require(
        steps.stream().noneMatch(other -> other.name.equals(step.name)),
        "name",
        "two stages are named " + step.name);
    return new ChainDefinition<>(Stream.concat(steps.stream(), Stream.of(step)).toList());
  }
}
