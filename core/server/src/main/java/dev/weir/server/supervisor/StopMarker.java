package dev.weir.server.supervisor;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** An empty file in a pipeline's folder, which says that a user has stopped it. */
record StopMarker(Path stateDirectory) {
  boolean isSet() {
    return Files.exists(file());
  }

  void set(boolean isStopped) {
    try {
      if (isStopped) {
        Files.createDirectories(stateDirectory);
        Files.write(file(), new byte[0], CREATE, WRITE, SYNC);
      } else {
        Files.deleteIfExists(file());
      }
    } catch (IOException e) {
      throw Disk.writeFailure(file(), 0, e);
    }
  }

  private Path file() {
    return stateDirectory.resolve("stopped");
  }
}
