package dev.weir.testservers;

import static dev.weir.testservers.Commands.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;

/**
 * A shell that kills a server and deletes its folder once the pipe from this JVM closes. The kernel
 * closes that pipe even after SIGKILL, when no shutdown hook would run.
 */
final class CleanupProcess implements AutoCloseable {
  private static final String SCRIPT =
      """
      trap '' HUP INT TERM
      while read -r line; do pid=$line; done
      [ -z "$pid" ] || kill -9 "$pid"
      rm -rf "$1" || { sleep 1; rm -rf "$1"; }
      """;

  private final Process shell;
  private final PrintStream pipe;

  CleanupProcess(Path directory) {
    shell =
        unchecked(
            new ProcessBuilder("sh", "-c", SCRIPT, "cleanup", directory.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.DISCARD)
                ::start);
    pipe = new PrintStream(shell.getOutputStream(), true, UTF_8);
  }

  /** Call {@link #forget} once the process has ended, because its id may then be reused. */
  void watch(Process server) {
    pipe.println(server.pid());
  }

  void forget() {
    pipe.println();
  }

  @Override
  public void close() {
    pipe.close();
    shell.onExit().join();
  }
}
