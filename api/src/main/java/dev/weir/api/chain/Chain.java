package dev.weir.api.chain;

import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.WeirException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A sequence of stages that gives records of type {@code T}. Each method returns a longer chain.
 *
 * <p>Records are never null, and are not changed once emitted.
 *
 * <p>If an operator throws because of an outage, the engine waits and reads the record again. An
 * outage is a retryable {@link WeirException}, or one of the JDK's connection failures and
 * timeouts, directly or as a cause. Any other exception is a bug and fails the pipeline, unless the
 * operator has an error policy, as {@link #tryMap} does.
 */
public interface Chain<T> {
  <R> Chain<R> map(Function<? super T, ? extends R> function);

  /** Drops, on purpose, the records that do not match. */
  Chain<T> filter(Predicate<? super T> predicate);

  Chain<T> inspect(Consumer<? super T> observer);

  /**
   * Like {@link #tryMap(Transform, ErrorPolicy)}, with the pipeline's default policy, or else
   * {@code FAIL}.
   */
  <R> Chain<R> tryMap(Transform<? super T, ? extends R> transform);

  /**
   * Maps with a function that may throw. The exception follows {@code policy}, unless it is an
   * outage or a fatal {@link WeirException}.
   */
  <R> Chain<R> tryMap(Transform<? super T, ? extends R> transform, ErrorPolicy policy);

  /** Filters with a condition that may throw, which is dealt with as in {@link #tryMap}. */
  Chain<T> tryFilter(Predicate<? super T> predicate, ErrorPolicy policy);

  /**
   * Turns each record into the elements of a list. An exception from the function is dealt with as
   * in {@link #tryMap}, so a record gives all its elements or none. An empty list counts as
   * filtered.
   */
  <R> Chain<R> tryFlatMap(
      Transform<? super T, ? extends List<? extends R>> transform, ErrorPolicy policy);

  /**
   * Drops a record whose key an earlier record had. This is best effort: each worker remembers its
   * last {@code maxKeys} keys until its chain is rebuilt. The key of a record that has failed is
   * not remembered, so a corrected resend is never dropped. A long key is remembered by its digest.
   *
   * @param key may throw, which is handled as in {@link #tryMap}. A record with a null key passes.
   */
  Chain<T> dedupe(
      Function<? super T, ? extends @Nullable Object> key, int maxKeys, ErrorPolicy policy);

  /**
   * Adds a precondition to the last stage. A record for which {@code check} throws a record error
   * never enters that stage, and goes to the pipeline's error handling whatever the stage's policy.
   */
  Chain<T> requiring(Consumer<Object> check);

  /**
   * Turns each record into any number, which are pushed straight into the next stage. An emit waits
   * while the sinks are full.
   */
  <R> Chain<R> flatMap(BiConsumer<? super T, Emitter<R>> function);

  /**
   * Adds a stage of your own, made from the emitter of its output. If it holds records back, it
   * implements {@link StageLifecycle}.
   */
  <R> Chain<R> through(Function<Emitter<R>, ? extends Collector<? super T>> stage);

  /** Names the last stage, for metrics and error records. The default is like {@code map-2}. */
  Chain<T> named(String name);

  /**
   * Describes what the last stage, a fan-out, splits. As long as the description is unchanged, a
   * replay assumes that the stage emits the same records as before. The default is its name.
   */
  Chain<T> describedAs(String description);

  /** A function that may reject its input by throwing. */
  @FunctionalInterface
  interface Transform<T, R> {
    R apply(T record) throws Exception;
  }
}
