package dev.weir.benchmarks.matrix;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.Pipeline;
import dev.weir.RunningPipeline;
import dev.weir.api.report.ExitReport;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import tools.jackson.databind.json.JsonMapper;

/**
 * The JVM that is timed, in which nothing else runs. For each {@link Job} on standard input, it
 * prints an empty object once the pipeline is ready, and its {@link Cost} once it has ended.
 */
public final class TimedJvm {
  /** The shares of the input after which the live heap is measured. */
  private static final double[] HEAP_SAMPLES = {0.5, 0.9};

  private static final Duration TIMEOUT = Duration.ofMinutes(5);

  private final CpuClock clock;
  private final Job job;
  private int samples;
  private long samplingNanos;
  private long heapBytes;

  /**
   * @param counted the rows that a {@link CountSink} has had
   */
  record Cost(long cpuNanos, long heapBytes, long counted) {}

  private TimedJvm(CpuClock clock, Job job) {
    this.clock = clock;
    this.job = job;
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    // A pipeline's threads would keep the JVM alive, and its parent waiting.
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, failure) -> {
              thread.getThreadGroup().uncaughtException(thread, failure);
              System.exit(1);
            });
    Logger.getLogger("").setLevel(Level.WARNING);
    CpuClock clock = new CpuClock();
    BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    PrintStream replies = System.out;
    for (String line = jobs.readLine(); line != null; line = jobs.readLine()) {
      Cost cost = new TimedJvm(clock, JsonMapper.shared().readValue(line, Job.class)).run(replies);
      replies.println(JsonMapper.shared().writeValueAsString(cost));
    }
  }

  private Cost run(PrintStream replies) throws IOException, InterruptedException {
    Part part = Part.named(job.part()).on(job.shape());
    try (InputStream in = new FileInputStream(job.input(part.input().extension).toFile());
        PrintStream out =
            new PrintStream(
                part.output() == Output.STDOUT
                    ? new FileOutputStream(job.output().toFile())
                    : OutputStream.nullOutputStream())) {
      System.setIn(in);
      System.setOut(out);
      Pipeline<?> pipeline = part.pipeline(job);
      long startNanos = clock.nanos();
      RunningPipeline running = startReady(pipeline);
      replies.println("{}");
      watch(
          running,
          () -> {
            sampleHeap(running);
            return part.input().listens() && CountSink.ROWS.get() >= job.records();
          });
      return new Cost(clock.nanos() - startNanos - samplingNanos, heapBytes, CountSink.ROWS.get());
    }
  }

  /** Only a full collection tells what is live, and its CPU time is not the pipeline's. */
  private void sampleHeap(RunningPipeline running) {
    if (job.large()
        && samples < HEAP_SAMPLES.length
        && running.counts().read() >= HEAP_SAMPLES[samples] * job.records()) {
      samples++;
      long beforeNanos = clock.nanos();
      System.gc();
      heapBytes = Math.max(heapBytes, usedAfterCollection());
      samplingNanos += clock.nanos() - beforeNanos;
    }
  }

  private static long usedAfterCollection() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getName().equals("Tenured Gen"))
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }

  static RunningPipeline startReady(Pipeline<?> pipeline) throws InterruptedException {
    RunningPipeline running = pipeline.start();
    await(running, () -> running.health().isReady());
    return running;
  }

  /** Waits until the pipeline ends, or else stops it once it is complete. */
  static void watch(RunningPipeline running, BooleanSupplier isComplete)
      throws InterruptedException {
    await(running, isComplete);
    running.stop();
    ExitReport report = running.await();
    if (report.failure() != null) {
      throw report.failure();
    }
    if (report.counts().errors() > 0) {
      throw new IllegalStateException("Records have failed: " + report.counts());
    }
  }

  private static void await(RunningPipeline running, BooleanSupplier condition)
      throws InterruptedException {
    long deadlineNanos = System.nanoTime() + TIMEOUT.toNanos();
    while (!condition.getAsBoolean() && !running.report().isDone()) {
      if (System.nanoTime() - deadlineNanos > 0) {
        throw new IllegalStateException("The pipeline is stuck: " + running.health());
      }
      Thread.sleep(4);
    }
  }
}
