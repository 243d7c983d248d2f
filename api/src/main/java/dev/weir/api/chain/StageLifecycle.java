package dev.weir.api.chain;

/**
 * For a {@link Collector} that holds records back. Stages are called in order, and may emit. No
 * position is committed while a stage {@linkplain #isHolding() holds} anything, so after a crash or
 * a failure of the chain all that it held is read again.
 */
public interface StageLifecycle {
  /**
   * Called at the end of each polled batch, and sooner if the batch takes long. A stage that has no
   * {@link #drain()} must emit everything here.
   */
  default void flush() {}

  /**
   * Emits all that is left. Called once, after the last flush, when the chain is retired: when the
   * run stops or ends, before the chain is rebuilt, or when the source cannot continue without a
   * commit. It is not called after a failure, since what the stage holds is then read again.
   */
  default void drain() {}

  /**
   * Whether any collected record has not been emitted yet. Called after each flush. By default, a
   * stage that overrides {@link #drain()} is assumed to hold records until it is drained.
   */
  default boolean isHolding() {
    try {
      return getClass().getMethod("drain").getDeclaringClass() != StageLifecycle.class;
    } catch (NoSuchMethodException impossible) {
      throw new AssertionError(impossible);
    }
  }
}
