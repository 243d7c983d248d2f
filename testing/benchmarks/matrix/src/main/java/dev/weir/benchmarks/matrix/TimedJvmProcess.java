package dev.weir.benchmarks.matrix;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import tools.jackson.databind.json.JsonMapper;

/** Starts a {@link TimedJvm}, and hands it jobs. */
final class TimedJvmProcess implements AutoCloseable {
  /**
   * With {@code -Xbatch} a thread waits for the JIT instead of interpreting, and the serial
   * collector never spins. So a run's CPU time depends little on the machine's other load.
   */
  private static final String FLAGS =
      "-Xms384m -Xmx1g -Xmn160m -XX:+AlwaysPreTouch -XX:+UseSerialGC -Xbatch -XX:-UseDynamicNumberOfCompilerThreads"
          + " -XX:MarkSweepDeadRatio=0 --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow";

  private final Process process;
  private boolean isFresh = true;

  TimedJvmProcess(List<String> moreFlags) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(FLAGS.split(" ", -1)));
    command.addAll(moreFlags);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), TimedJvm.class.getName()));
    process = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
  }

  /** Whether it has had no job yet. */
  boolean isFresh() {
    return isFresh;
  }

  /** Returns once the job's pipeline is ready. */
  void start(Job job) throws IOException {
    isFresh = false;
    process
        .outputWriter(UTF_8)
        .append(JsonMapper.shared().writeValueAsString(job))
        .append('\n')
        .flush();
    readReply();
  }

  TimedJvm.Cost await() throws IOException {
    return JsonMapper.shared().readValue(readReply(), TimedJvm.Cost.class);
  }

  /** Passes on what a profiler or the JVM prints in between. */
  private String readReply() throws IOException {
    while (true) {
      String line = process.inputReader(UTF_8).readLine();
      if (Objects.requireNonNull(line, "The timed JVM has failed").startsWith("{")) {
        return line;
      }
      System.err.println(line);
    }
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
