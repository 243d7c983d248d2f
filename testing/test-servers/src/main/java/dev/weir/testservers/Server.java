package dev.weir.testservers;

import static dev.weir.testservers.Commands.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A server in a child process, with its data in a temporary folder. Both are gone after {@link
 * #close}, or when this JVM ends. Any thread may call any method.
 *
 * <p>A {@code shared()} server serves every test of a JVM: it ignores {@link #close} and refuses to
 * be killed or frozen.
 */
public abstract class Server implements AutoCloseable {
  private static final Duration READY_TIMEOUT = Duration.ofMinutes(3);
  private static final int LOG_TAIL_CHARACTERS = 4_000;

  private final Path directory = unchecked(() -> Files.createTempDirectory("weir-server-"));
  private final CleanupProcess cleanup = new CleanupProcess(directory);
  private @Nullable Process process;
  private boolean shared;

  Server() {}

  /** Writes the configuration and whatever else the first start needs. */
  void prepare() {}

  /** The command that runs the server in the foreground, from {@link #directory}. */
  abstract List<String> command();

  /**
   * Returns if the server is ready for clients, and throws {@link IllegalStateException} if not.
   */
  abstract void probe();

  /**
   * Ends the process and its children with SIGKILL, as a crash would. Its data stays, for {@link
   * #restart}.
   */
  public final synchronized void kill() {
    requireUnshared();
    if (process != null) {
      cleanup.forget();
      List<ProcessHandle> children = process.descendants().toList();
      process.destroyForcibly();
      children.forEach(ProcessHandle::destroyForcibly);
      process.onExit().join();
      process = null;
    }
  }

  /**
   * Kills the server if it runs, starts it on the same ports and data, and waits until it is up.
   */
  public final synchronized void restart() {
    kill();
    Process started =
        unchecked(
            new ProcessBuilder(command())
                    .directory(directory.toFile())
                    .redirectInput(Path.of("/dev/null").toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.appendTo(logFile().toFile()))
                ::start);
    process = started;
    cleanup.watch(started);
    await(this::probe);
  }

  /**
   * Suspends the process and its children: connections are still accepted, and nothing is answered.
   */
  public final void freeze() {
    signal("STOP");
  }

  /** Lets a frozen server carry on. */
  public final void thaw() {
    signal("CONT");
  }

  /** The user and system CPU time of the process, since its last start. */
  public final synchronized Duration cpuTime() {
    return running().info().totalCpuDuration().orElseThrow();
  }

  /** The exit code, if the process has ended by itself since it was last started. */
  public final synchronized OptionalInt exitCode() {
    return process == null || process.isAlive()
        ? OptionalInt.empty()
        : OptionalInt.of(process.exitValue());
  }

  /** All that the server has printed, over all its starts. */
  public final String log() {
    return new String(unchecked(() -> Files.readAllBytes(logFile())), UTF_8);
  }

  /** Kills the server and deletes its data. */
  @Override
  public final synchronized void close() {
    if (!shared) {
      kill();
      cleanup.close();
    }
  }

  final Path directory() {
    return directory;
  }

  final void writeFile(String name, String content) {
    unchecked(() -> Files.writeString(directory.resolve(name), content));
  }

  /** Starts a new server, and leaves nothing behind if that fails. */
  static <S extends Server> S launch(S server) {
    try {
      server.prepare();
      server.restart();
      return server;
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  final synchronized void markShared() {
    shared = true;
  }

  /** Repeats a check until it stops throwing, for as long as the server lives. */
  final synchronized void await(Runnable check) {
    Process running = running();
    long startNanos = System.nanoTime();
    while (true) {
      try {
        check.run();
        return;
      } catch (IllegalStateException notYet) {
        boolean exited = unchecked(() -> running.waitFor(100, TimeUnit.MILLISECONDS));
        if (exited || System.nanoTime() - startNanos > READY_TIMEOUT.toNanos()) {
          String log = log();
          String tail = log.substring(Math.max(0, log.length() - LOG_TAIL_CHARACTERS));
          throw new IllegalStateException(
              getClass().getSimpleName() + " is not ready:\n" + tail, notYet);
        }
      }
    }
  }

  private synchronized void signal(String name) {
    requireUnshared();
    Commands.run(directory, "sh", "-c", "kill -" + name + " " + running().pid());
    // A child may end at any moment, so a signal that misses it is no failure.
    running()
        .descendants()
        .forEach(
            child ->
                Commands.run(
                    directory, "sh", "-c", "kill -" + name + " " + child.pid() + " || true"));
  }

  private Process running() {
    if (process == null) {
      throw new IllegalStateException("The server is not running");
    }
    return process;
  }

  private void requireUnshared() {
    if (shared) {
      throw new IllegalStateException("Other tests use the shared server: start() one to disturb");
    }
  }

  private Path logFile() {
    return directory.resolve("server.log");
  }
}
