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
  WEIR("benchmarks/weir", "benchmarks.weir.WeirJob"),
  WEIR_YAML("cli", "cli.Weir"),
  FLINK("benchmarks/flink", "benchmarks.flink.FlinkJob"),
  LOOP("benchmarks/loop", "benchmarks.loop.Loop"),
  LOOP_CODERS("benchmarks/loop", "benchmarks.loop.Loop$WithGeneratedCoders"),
  LOOP_JACKSON("benchmarks/loop", "benchmarks.loop.JacksonLoop");

  private static final String JVM_FLAGS =
      "-XX:+UseParallelGC -Xms1g -Xmx1g --enable-native-access=ALL-UNNAMED";
  private static final Duration TIMEOUT = Duration.ofMinutes(20);

  private final String module;
  private final String mainClass;

  Contender(String module, String mainClass) {
    this.module = module;
    this.mainClass = "dev.weir." + mainClass;
  }

  boolean runs(Workload workload) {
    if (workload == Workload.DAMAGED) {
      return this == WEIR || this == WEIR_YAML;
    }
    return this == WEIR_YAML || (this == LOOP_JACKSON) == (workload == Workload.JSON);
  }

  /** A shell command, with the class path that {@code scripts/benchmark} left in the module. */
  String commandLine(List<String> arguments) {
    if (this != WEIR_YAML) {
      return java(arguments);
    }
    Path file = Path.of("benchmarks", "yaml", arguments.get(0) + ".yaml").toAbsolutePath();
    return "env KAFKA_BROKERS=%s KAFKA_TOPIC=%s REGISTRY_URL=%s CLICKHOUSE_URL=%s KAFKA_GROUP=$RANDOM$RANDOM "
            .formatted(arguments.get(1), arguments.get(2), arguments.get(3), arguments.get(4))
        + "JAVA_OPTS='%s' '%s' run --listen 127.0.0.1:0 '%s'"
            .formatted(JVM_FLAGS, Path.of("weir").toAbsolutePath(), file);
  }

  private String java(List<String> arguments) {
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
    String timed =
        "rm -rf weir-data/*/errors; TIMEFORMAT='%3U %3S'; time "
            + commandLine(arguments)
            + " >run.log 2>&1";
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
    return Path.of(module, "target").toAbsolutePath();
  }
}
