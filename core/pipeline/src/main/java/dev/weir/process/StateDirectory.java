package dev.weir.process;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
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
public final class StateDirectory implements AutoCloseable {
  /**
   * The folders that this process has locked. Closing any channel to a file releases the process's
   * lock on it, so their lock files must not be opened again.
   */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path directory;
  private final FileChannel lock;

  private StateDirectory(Path directory, FileChannel lock) {
    this.directory = directory;
    this.lock = lock;
  }

  public static StateDirectory lock(Path path) {
    try {
      Path directory = Files.createDirectories(path).toRealPath();
      StateDirectory state = HELD.add(directory) ? tryLock(directory) : null;
      if (state == null) {
        throw Errors.STATE_LOCKED.because("its folder is locked").with(ErrorField.FILE, path);
      }
      return state;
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

  public Path path() {
    return directory;
  }

  @Override
  public void close() {
    Resources.close(lock);
    HELD.remove(directory);
  }
}
