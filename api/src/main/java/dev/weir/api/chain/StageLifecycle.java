package dev.weir.api.chain;

/** For a {@link Collector} that holds records back. Stages are called in order, and may emit. */
public interface StageLifecycle {
  /**
   * Called at the end of each polled batch. The batch's position may be committed as soon as what
   * has been emitted is delivered, so a record that is held past this call is lost if the process
   * crashes or this chain fails.
   */
  default void flush() {}

  /**
   * Called once, after the last flush, when the chain is retired: at a stop or the end, or before
   * it is built anew. Not called if the chain itself has failed.
   */
  default void drain() {}
}
