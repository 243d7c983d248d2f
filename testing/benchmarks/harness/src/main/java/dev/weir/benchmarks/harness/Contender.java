package dev.weir.benchmarks.harness;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/** Something that drains a topic into a table. Each run joins a new consumer group. */
enum Contender {
  WEIR,
  WEIR_YAML,
  /** The same pipeline files, run by another checkout. */
  BASELINE,
  FLINK,
  CONNECT,
  /** ClickHouse's own: no program, but tables in the server. See {@link KafkaEngine}. */
  KAFKA_ENGINE,
  LOOP,
  LOOP_CODERS,
  LOOP_JACKSON;

  /** The JIT's thresholds are those of Weir's launcher. They save the peers as much. */
  private static final String JVM_FLAGS =
      "-XX:+UseParallelGC -Xms1g -Xmx1g --enable-native-access=ALL-UNNAMED"
          + " -XX:Tier4InvocationThreshold=50000 -XX:Tier4MinInvocationThreshold=6000"
          + " -XX:Tier4CompileThreshold=150000 -XX:Tier4BackEdgeThreshold=400000";

  boolean runs(Workload workload) {
    return switch (this) {
      case WEIR_YAML, BASELINE -> true;
      case WEIR -> workload != Workload.JSON && workload != Workload.NESTED;
      case FLINK -> LOOP.runs(workload) || LOOP_JACKSON.runs(workload);
      case LOOP, LOOP_CODERS ->
          workload == Workload.FLAGSHIP || workload == Workload.FLAT || workload == Workload.UNIQUE;
      case CONNECT, KAFKA_ENGINE -> workload == Workload.FLAGSHIP;
      case LOOP_JACKSON -> workload == Workload.JSON;
    };
  }

  boolean isWeir() {
    return this == WEIR || this == WEIR_YAML || this == BASELINE;
  }

  /** A shell command, with the class paths that {@code scripts/benchmark} left in the modules. */
  String commandLine(Job job) {
    return switch (this) {
      case WEIR -> java(job, "weir.WeirJob", "weir");
      case WEIR_YAML, BASELINE -> weir(job);
      case FLINK -> java(job, "flink.FlinkJob", "flink");
      case CONNECT -> java(job, "connect.ConnectJob", "connect", "loop");
      case KAFKA_ENGINE -> throw new IllegalStateException(this + " runs in the server");
      case LOOP -> java(job, "loop.Loop", "loop");
      case LOOP_CODERS -> java(job, "loop.Loop$WithGeneratedCoders", "loop");
      case LOOP_JACKSON -> java(job, "loop.JacksonLoop", "loop");
    };
  }

  /** The name on the command line. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static String weir(Job job) {
    return "env %s JAVA_OPTS='%s' '%s' run --listen 127.0.0.1:0 '%s'"
        .formatted(
            job.variables(),
            JVM_FLAGS,
            job.checkout().resolve("weir").toAbsolutePath(),
            Path.of("testing/benchmarks", "yaml", job.workload().shape + ".yaml").toAbsolutePath());
  }

  private static String java(Job job, String mainClass, String... modules) {
    String classPath =
        Arrays.stream(modules)
            .map(
                module ->
                    Path.of("testing/benchmarks", module, "target", "class-path").toAbsolutePath())
            .map(file -> "$(cat '" + file + "')")
            .collect(joining(":"));
    return "'%s' %s -cp \"%s\" 'dev.weir.benchmarks.%s' %s"
        .formatted(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            JVM_FLAGS,
            classPath,
            mainClass,
            job.arguments());
  }
}
