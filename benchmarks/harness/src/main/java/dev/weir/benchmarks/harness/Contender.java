package dev.weir.benchmarks.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/**
 * A program that drains a topic into a table and exits. Its arguments are the workload's shape, the
 * brokers, the topic, the registry's URL, ClickHouse's URL and the table. Each run joins a new
 * consumer group.
 */
enum Contender {
  WEIR("weir", "WeirJob"),
  FLINK("flink", "FlinkJob"),
  LOOP("loop", "Loop"),
  LOOP_CODERS("loop", "Loop$WithGeneratedCoders");

  private static final String JVM_FLAGS =
      "-XX:+UseParallelGC -Xms1g -Xmx1g --enable-native-access=ALL-UNNAMED";
  private static final Duration TIMEOUT = Duration.ofMinutes(20);

  private final String module;
  private final String mainClass;

  Contender(String module, String mainClass) {
    this.module = module;
    this.mainClass = "dev.weir.benchmarks." + module + "." + mainClass;
  }

  /** A shell command, with the class path that {@code scripts/benchmark} left in the module. */
  String commandLine(List<String> arguments) {
    return "'%s' %s -cp \"$(cat '%s')\" '%s' %s"
        .formatted(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            JVM_FLAGS,
            target().resolve("class-path"),
            mainClass,
            String.join(" ", arguments));
  }

  /** Runs to the end, and returns the user and system CPU time of the whole process. */
  Duration run(List<String> arguments) throws IOException, InterruptedException {
    // Only a process's parent learns its final CPU time, and Java does not pass that on.
    String timed = "TIMEFORMAT='%3U %3S'; time " + commandLine(arguments) + " >run.log 2>&1";
    Process shell = new ProcessBuilder("bash", "-c", timed).directory(target().toFile()).start();
    Runnable kill = () -> shell.descendants().forEach(ProcessHandle::destroyForcibly);
    Thread hook = new Thread(kill);
    Runtime.getRuntime().addShutdownHook(hook);
    if (!shell.waitFor(TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
      kill.run();
    }
    Runtime.getRuntime().removeShutdownHook(hook);
    if (shell.waitFor() != 0) {
      throw new IllegalStateException(
          this + " failed or timed out:\n" + Files.readString(target().resolve("run.log")));
    }
    String seconds = shell.errorReader().readAllLines().getLast();
    // With three decimals, dropping the locale's decimal mark leaves milliseconds.
    return Duration.ofMillis(
        Arrays.stream(seconds.replaceAll("[.,]", "").split(" ", -1))
            .mapToLong(Long::parseLong)
            .sum());
  }

  /** The name on the command line. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private Path target() {
    return Path.of("benchmarks", module, "target").toAbsolutePath();
  }
}
