package dev.weir.acceptance.campaign;

import dev.weir.acceptance.ProbeClient;
import dev.weir.acceptance.Waits;
import dev.weir.cli.Weir;
import dev.weir.testservers.JavaProgram;
import dev.weir.testservers.Ports;
import java.io.IOException;
import java.net.http.HttpTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.random.RandomGenerator;

/**
 * One {@code weir run} process, and the faults that apply to it. Only the fault that has ended the
 * process restarts it: any other exit fails the campaign.
 */
final class WeirProcess implements AutoCloseable {
  /** Short waits, so that a fault is soon over. */
  private static final String TUNING =
      """
      checkpoint: { interval: 700ms }
      retry: { max_attempts: 3, max_delay: 400ms }
      recovery: { min_delay: 200ms, max_delay: 1s }
      """;

  /** Longer than the pipelines' sessions and timeouts. */
  private static final int LONGEST_FREEZE_MILLIS = 7_000;

  final String name;
  final Path file;
  final Path dataDirectory;
  private final ProbeClient probes = new ProbeClient(Ports.free());
  private final JavaProgram program;
  private final List<Fault> faults = new ArrayList<>();

  /** Writes the pipeline file, and starts. */
  WeirProcess(Path file, String pipeline, Path dataDirectory) throws IOException {
    this.name = file.getFileName().toString().replace(".yaml", "");
    this.file = Files.writeString(file, pipeline + TUNING);
    this.dataDirectory = dataDirectory;
    program =
        JavaProgram.start(
            Weir.class,
            probes.port(),
            "run",
            file.toString(),
            "--verbose",
            "--data-dir=" + dataDirectory,
            "--listen=" + ProbeClient.HOST + ":" + probes.port());
    Fault kill = new Fault(Fault.KILL, "Weir", _ -> kill());
    faults.addAll(List.of(kill, kill, new Fault(Fault.FREEZE, "Weir", this::freeze)));
  }

  /** Adds cuts of its connections to a server. A write may take several requests and replies. */
  WeirProcess withCuts(String server, Proxy proxy, int repliesPerWrite, Proxy.Cut... cuts) {
    for (Proxy.Cut cut : cuts) {
      Fault.Action action =
          random -> {
            proxy.scheduleCut(cut, random.nextInt(repliesPerWrite));
            await("an order to cut at", proxy::hasCut);
          };
      faults.add(new Fault(cut.description, server, action));
    }
    return this;
  }

  WeirProcess withFullDisk(String use, Disk disk) {
    faults.add(new Fault("Full disk", use, random -> fill(disk, random)));
    return this;
  }

  List<Fault> faults() {
    return faults;
  }

  void awaitRunning() {
    await("the status running", () -> probes.status().equals("running"));
  }

  /** Waits until the pipeline has recovered from the last fault, and delivers records. */
  void awaitDelivery() throws IOException, InterruptedException {
    awaitRunning();
    double before = written();
    await("records to be written", () -> written() > before);
  }

  /** The number of failed writes and recovery attempts so far. */
  double failureCount() throws IOException, InterruptedException {
    return probes.series("etl_sink_errors_total", "error_type=\"retryable\"").sum()
        + probes.series("etl_recovery_attempts_total").sum();
  }

  void await(String what, Callable<Boolean> condition) {
    Waits.await(name + ": " + what)
        .failFast(name + " has exited by itself", () -> program.exitCode().isPresent())
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(condition);
  }

  /** Kills the process, so that the final check sees only what would survive a crash. */
  void end() {
    requireAlive();
    program.kill();
  }

  /** Leaves its output beside the pipeline file. */
  @Override
  public void close() throws IOException {
    try (program) {
      Files.writeString(file.resolveSibling(name + ".log"), program.log());
    }
  }

  private void kill() {
    awaitUncommitted();
    requireAlive();
    program.restart();
  }

  private void freeze(RandomGenerator random) throws IOException, InterruptedException {
    awaitUncommitted();
    program.freeze();
    try {
      probes.get("/healthz", Duration.ofMillis(random.nextInt(500, LONGEST_FREEZE_MILLIS)));
      throw new IllegalStateException(name + " answers although it is frozen");
    } catch (HttpTimeoutException _) {
      program.thaw();
    }
  }

  /** As a supervisor would, it sometimes starts Weir again before there is room. */
  private void fill(Disk disk, RandomGenerator random) throws IOException {
    int logged = program.log().length();
    disk.fill();
    awaitDiskFullExit(logged);
    if (random.nextInt(3) == 0) {
      logged = program.log().length();
      try {
        program.restart();
      } catch (IllegalStateException _) {
        // It has stopped before it listened.
      }
      awaitDiskFullExit(logged);
    }
    disk.free();
    program.restart();
  }

  private void awaitDiskFullExit(int logged) {
    Waits.await(name + ": a stop").until(() -> program.exitCode().isPresent());
    if (program.exitCode().orElseThrow() != 65
        || !program.log().substring(logged).contains("ERROR storage.capacity.exhausted")) {
      throw new IllegalStateException(name + " has stopped, and not named the full disk");
    }
  }

  private void awaitUncommitted() {
    await(
        "records that are read and not committed",
        () -> probes.series("etl_checkpoint_watermark_age_seconds").sum() > 0);
  }

  private double written() throws IOException, InterruptedException {
    return probes.series("etl_sink_records_total").sum();
  }

  private void requireAlive() {
    if (program.exitCode().isPresent()) {
      throw new IllegalStateException(name + " has exited by itself");
    }
  }
}
