package dev.weir.api.chain;

/** For a {@link Collector} that holds records back. Stages are called in order, and may emit. */
public interface StageLifecycle {
  /**
   * Called at the end of each polled batch. The batch's position may be committed as soon as what
   * has been emitted is delivered, so a record that is held past this call can be lost in a crash.
   */
  default void flush() {}

  /** Called once, after the last flush, when the pipeline stops or finishes in good order. */
  default void drain() {}
}
