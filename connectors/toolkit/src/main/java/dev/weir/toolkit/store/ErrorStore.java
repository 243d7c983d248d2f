package dev.weir.toolkit.store;

/** A sink that can give error records back. Nothing happens until a log is written or read. */
public interface ErrorStore {
  /** The error records, as rows of their stored form. */
  RowLog records(JsonText json);

  /**
   * Rows that say which records are resolved, kept beside them so that every machine sees one list.
   * Each has the text field {@code key}, and only the last row of a key need be kept.
   */
  RowLog resolutions(JsonText json);

  /**
   * Keeps other machines from replaying or purging this pipeline's records, or throws {@code
   * core.state.locked}. May block. A store that only one machine sees needs no lock.
   */
  default Lock lock(String pipeline) {
    return () -> {};
  }

  /** Must come free by itself if its holder dies. Thread-safe. */
  interface Lock extends AutoCloseable {
    /** Throws {@code core.state.locked} if another may have taken it, as after a long pause. */
    default void requireHeld() {}

    @Override
    void close();
  }
}
