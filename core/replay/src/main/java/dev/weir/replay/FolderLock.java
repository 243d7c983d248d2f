package dev.weir.replay;

/** Keeps other runs and replays, in any process, out of a folder of state. */
public interface FolderLock extends AutoCloseable {
  @Override
  void close();
}
