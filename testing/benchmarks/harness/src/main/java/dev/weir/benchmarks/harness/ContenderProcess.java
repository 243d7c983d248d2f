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

  /** What a whole process took. The CPU time is user and system time. */
  record Times(Duration cpu, Duration clock) {}

  ContenderProcess(Contender contender, Job job) throws IOException {
    this.contender = contender;
    // Only a process's parent learns its final CPU time, and Java does not pass that on.
    String timed =
        "rm -rf weir-data; TIMEFORMAT='%3U %3S %3R'; time "
            + contender.commandLine(job)
            + " >run.log 2>&1";
    shell = new ProcessBuilder("bash", "-c", timed).directory(DIRECTORY.toFile()).start();
    Runtime.getRuntime().addShutdownHook(hook);
  }

  Times awaitEnd() throws IOException, InterruptedException {
    if (!shell.waitFor(TIMEOUT) || shell.exitValue() != 0) {
      throw failure("failed or timed out");
    }
    String seconds = shell.errorReader().readAllLines().getLast();
    // With three decimals, dropping the locale's decimal mark leaves milliseconds.
    long[] millis =
        Arrays.stream(seconds.replaceAll("[.,]", "").split(" ", -1))
            .mapToLong(Long::parseLong)
            .toArray();
    return new Times(Duration.ofMillis(millis[0] + millis[1]), Duration.ofMillis(millis[2]));
  }

  /** The CPU time of the running process, to the kernel's tick. */
  Duration cpuTimeSoFar() {
    return shell
        .descendants()
        .flatMap(process -> process.info().totalCpuDuration().stream())
        .reduce(Duration.ZERO, Duration::plus);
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
