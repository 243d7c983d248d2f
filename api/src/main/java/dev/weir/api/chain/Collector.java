package dev.weir.api.chain;

/** The input of a stage. Called by one worker thread, and should not block for long. */
@FunctionalInterface
public interface Collector<T> {
  void collect(T record);
}
