package dev.weir.toolkit.store;

/** A sink from which error records can be read back. It connects only when a log is used. */
public interface ErrorStore {
  /** The error records, as rows of their stored form. */
  RowLog records(JsonText json);

  /**
   * The log of which error records are resolved. It is stored with them, so that all machines see
   * it. Each row has the text field {@code key}, and only the last row of a key need be kept.
   */
  RowLog resolutions(JsonText json);

  /**
   * Keeps other machines from replaying or purging this pipeline's records, or throws {@code
   * core.state.locked}. May block. A store that only one machine sees needs no lock.
   */
  default Lock lock(String pipeline) {
    return () -> {};
  }

  /** Must be released automatically if its holder dies. Thread-safe. */
  interface Lock extends AutoCloseable {
    /** Throws {@code core.state.locked} if another may have taken it, as after a long pause. */
    default void requireHeld() {}

    @Override
    void close();
  }
}
