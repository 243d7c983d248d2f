package dev.weir;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.engine.run.Resources;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A pipeline's folder in the data directory, locked against a second run. */
final class StateDirectory implements AutoCloseable {
  /**
   * Closing any channel to a file drops the process's lock on it, so a held one is never opened.
   */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path directory;
  private final FileChannel lock;

  private StateDirectory(Path directory, FileChannel lock) {
    this.directory = directory;
    this.lock = lock;
  }

  static StateDirectory lock(Path path) {
    try {
      Path directory = Files.createDirectories(path).toRealPath();
      if (HELD.add(directory)) {
        StateDirectory state = tryLock(directory);
        if (state != null) {
          return state;
        }
      }
      throw Errors.STATE_LOCKED.because("its folder is locked").with(ErrorField.FILE, path);
    } catch (IOException e) {
      throw Disk.writeFailure(path, 0, e);
    }
  }

  private static @Nullable StateDirectory tryLock(Path directory) throws IOException {
    FileChannel channel = null;
    boolean locked = false;
    try {
      channel = FileChannel.open(directory.resolve("lock"), CREATE, WRITE);
      locked = channel.tryLock() != null;
      return locked ? new StateDirectory(directory, channel) : null;
    } finally {
      if (!locked) {
        if (channel != null) {
          Resources.close(channel);
        }
        HELD.remove(directory);
      }
    }
  }

  History history() {
    return new History(directory);
  }

  void keepTraceOfBug(@Nullable WeirException failure) {
    if (failure != null) {
      BugTrace.keep(failure, directory);
    }
  }

  @Override
  public void close() {
    Resources.close(lock);
    HELD.remove(directory);
  }
}
