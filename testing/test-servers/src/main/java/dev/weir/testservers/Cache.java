package dev.weir.testservers;

import static dev.weir.testservers.Commands.unchecked;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Installations under {@code $XDG_CACHE_HOME/weir/test-servers}, shared by all checkouts. */
final class Cache {
  private Cache() {}

  /**
   * Returns the folder of this name, which {@code installer} fills if it is not there yet. The
   * folder appears complete or not at all, and is moved after the installer has run.
   */
  static synchronized Path install(String name, Consumer<Path> installer) {
    Path home = root().resolve(name);
    return Files.exists(home) ? home : unchecked(() -> installUnderLock(home, installer));
  }

  private static Path installUnderLock(Path home, Consumer<Path> installer) throws IOException {
    Files.createDirectories(root());
    try (FileChannel file = FileChannel.open(Path.of(home + ".lock"), CREATE, WRITE);
        FileLock _ = file.lock()) {
      if (Files.exists(home)) {
        return home;
      }
      System.err.println("Installing " + home);
      Path staging = Path.of(home + ".partial");
      Commands.run(root(), "rm", "-rf", staging.toString());
      installer.accept(Files.createDirectory(staging));
      return Files.move(staging, home);
    }
  }

  static Path root() {
    String configured = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    Path cache =
        configured.isEmpty()
            ? Path.of(System.getProperty("user.home"), ".cache")
            : Path.of(configured);
    return cache.resolve("weir/test-servers").toAbsolutePath();
  }
}
