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
   * Emits all that is left. Called once, after the last flush, when the chain is retired: at a stop
   * or the end, before it is built anew, or when the source needs a commit to go on. Not called if
   * what the stage holds will be read again after a failure.
   */
  default void drain() {}

  /**
   * Whether anything that was collected has yet to be emitted. It is asked after each flush. By
   * default, a stage that overrides {@link #drain()} is taken to hold something until then.
   */
  default boolean isHolding() {
    try {
      return getClass().getMethod("drain").getDeclaringClass() != StageLifecycle.class;
    } catch (NoSuchMethodException impossible) {
      throw new AssertionError(impossible);
    }
  }
}
