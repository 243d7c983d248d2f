package dev.weir.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testservers.Ports;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The flagship, or the weir command, in a child JVM with a heap of 256 MiB. Closing it kills it.
 */
final class PipelineProcess implements AutoCloseable {
  static final long HEAP_BYTES = 256L << 20;

  final ProbeClient probes;

  private final Process process;
  private final Path log;

  private PipelineProcess(Process process, Path log, int port) {
    this.process = process;
    this.log = log;
    this.probes = new ProbeClient(port);
  }

  static Builder of(Scenario scenario) {
    return new Builder(scenario);
  }

  /** Runs a pipeline file in its own folder, and returns at once. */
  static PipelineProcess ofFile(Path file, String... jvmOptions) throws IOException {
    int port = Ports.free();
    List<String> arguments = new ArrayList<>(List.of(jvmOptions));
    arguments.addAll(
        List.of(
            "dev.weir.cli.Weir",
            "run",
            file.toString(),
            "--listen",
            ProbeClient.HOST + ":" + port));
    return launch(file.getParent(), port, arguments);
  }

  private static PipelineProcess launch(Path home, int port, List<String> arguments)
      throws IOException {
    Path log = Files.createTempFile(home, "output-", ".log");
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + HEAP_BYTES,
                "-XX:+ExitOnOutOfMemoryError",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path")));
    command.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    return new PipelineProcess(builder.start(), log, port);
  }

  void awaitStatus(String status) {
    Waits.await("status " + status)
        .failFast(() -> assertThat(process.isAlive()).as("alive, after:%n%s", output()).isTrue())
        .ignoreException(ConnectException.class)
        .until(probes::status, status::equals);
  }

  /** Waits until the pipeline holds data that it has read and not yet committed. */
  void awaitDataInFlight() {
    Waits.await("data in flight")
        .until(() -> probes.metric("etl_checkpoint_watermark_age_seconds"), age -> age > 0);
  }

  /** The bytes of heap and of direct buffers that are in use after a full collection. */
  long liveBytes() throws IOException {
    int asked = memoryLines().size();
    process.getOutputStream().write('\n');
    process.getOutputStream().flush();
    String line =
        Waits.await("a collection").until(this::memoryLines, all -> all.size() > asked).getLast();
    return Long.parseLong(line.substring(FlagshipMain.MEMORY_PREFIX.length()));
  }

  /** Sends SIGTERM, and returns the exit code. */
  int terminate() throws InterruptedException, IOException {
    // Process.destroy would also close the child's standard input, which makes it exit.
    process.toHandle().destroy();
    assertThat(process.waitFor(Waits.LIMIT)).as("ended, after:%n%s", output()).isTrue();
    return process.exitValue();
  }

  void stopCleanly() throws InterruptedException, IOException {
    assertThat(terminate()).as("exit code, after:%n%s", output()).isZero();
    assertThat(output()).contains("sensors stopped", "errors 0");
  }

  /** Sends SIGKILL to a process that must still be running. */
  void kill() throws IOException {
    close();
    assertThat(process.exitValue()).as("exit code, after:%n%s", output()).isEqualTo(128 + 9);
  }

  String output() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private List<String> memoryLines() throws IOException {
    return output().lines().filter(line -> line.startsWith(FlagshipMain.MEMORY_PREFIX)).toList();
  }

  /** Starts any number of processes. The settings are those of {@link FlagshipMain}. */
  static final class Builder {
    private final Path directory;
    private final List<String> options = new ArrayList<>();

    private Builder(Scenario scenario) {
      directory = scenario.directory;
      set("name", scenario.name);
      set("brokers", scenario.kafka.brokers());
      set("registry", scenario.registry.url());
      set("clickHouse", scenario.clickHouse.url());
    }

    /** Starts, writes and commits sooner than by default, to keep a test short. */
    Builder shortIntervals() {
      options.add("-XX:TieredStopAtLevel=1");
      return linger(Duration.ofMillis(500)).commitInterval(Duration.ofSeconds(1));
    }

    Builder linger(Duration value) {
      return set("linger", value);
    }

    Builder commitInterval(Duration value) {
      return set("commitInterval", value);
    }

    Builder drainTimeout(Duration value) {
      return set("drainTimeout", value);
    }

    Builder kafka(String property, Object value) {
      return set(FlagshipMain.KAFKA_PREFIX + property, value);
    }

    /** Returns when the pipeline is running. */
    PipelineProcess start() throws IOException {
      int port = Ports.free();
      List<String> arguments = new ArrayList<>(options);
      arguments.addAll(List.of("-Dport=" + port, FlagshipMain.class.getName()));
      PipelineProcess child =
          launch(Files.createTempDirectory(directory, "process-"), port, arguments);
      try {
        child.awaitStatus("running");
        return child;
      } catch (RuntimeException | AssertionError e) {
        child.close();
        throw e;
      }
    }

    /** Of two values for one name, the JVM takes the later. */
    private Builder set(String name, Object value) {
      options.add("-D" + name + "=" + value);
      return this;
    }
  }
}
