package dev.weir.api.chain;

/** Pushes records into the next stage. Valid only while the engine is calling its stage. */
@FunctionalInterface
public interface Emitter<T> {
  void emit(T record);
}
