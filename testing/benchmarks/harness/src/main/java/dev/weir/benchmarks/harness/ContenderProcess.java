package dev.weir.benchmarks.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;

/** A contender's process, which ends with this JVM at the latest. */
final class ContenderProcess implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofMinutes(20);
  private static final Path DIRECTORY = Path.of("testing/benchmarks", "harness", "target");

  private final Contender contender;
  private final Process shell;
  private final Thread hook = new Thread(this::kill);

  ContenderProcess(Contender contender, Job job) throws IOException {
    this.contender = contender;
    // Only a process's parent learns its final CPU time, and Java does not pass that on.
    String timed =
        "rm -rf weir-data/*/errors; TIMEFORMAT='%3U %3S'; time "
            + contender.commandLine(job)
            + " >run.log 2>&1";
    shell = new ProcessBuilder("bash", "-c", timed).directory(DIRECTORY.toFile()).start();
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** Waits for the end, and returns the user and system CPU time of the whole process. */
  Duration cpuTime() throws IOException, InterruptedException {
    if (!shell.waitFor(TIMEOUT) || shell.exitValue() != 0) {
      throw failure("failed or timed out");
    }
    String seconds = shell.errorReader().readAllLines().getLast();
    // With three decimals, dropping the locale's decimal mark leaves milliseconds.
    return Duration.ofMillis(
        Arrays.stream(seconds.replaceAll("[.,]", "").split(" ", -1))
            .mapToLong(Long::parseLong)
            .sum());
  }

  boolean isAlive() {
    return shell.isAlive();
  }

  /** An exception that holds all that the process has printed. */
  IllegalStateException failure(String what) throws IOException {
    String log = Files.readString(DIRECTORY.resolve("run.log"));
    return new IllegalStateException(contender + " " + what + ":\n" + log);
  }

  @Override
  public void close() {
    kill();
    Runtime.getRuntime().removeShutdownHook(hook);
  }

  private void kill() {
    shell.descendants().forEach(ProcessHandle::destroyForcibly);
    shell.onExit().join();
  }
}
