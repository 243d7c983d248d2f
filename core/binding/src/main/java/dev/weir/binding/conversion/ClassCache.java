package dev.weir.binding.conversion;

import java.util.function.Function;

/** Computes a value once for each class, without keeping the class from being unloaded. */
public final class ClassCache<V> extends ClassValue<V> {
  private final Function<Class<?>, V> compute;

  public ClassCache(Function<Class<?>, V> compute) {
    this.compute = compute;
  }

  @Override
  protected V computeValue(Class<?> type) {
    return compute.apply(type);
  }
}
