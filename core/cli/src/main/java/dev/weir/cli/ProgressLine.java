package dev.weir.cli;

import dev.weir.RunningPipeline;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.Counts;
import dev.weir.api.report.Health;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Shows a run's status and counts on one line of the terminal, and keeps it up to date. */
final class ProgressLine {
  private static final long INTERVAL_MILLIS = 500;

  private final Terminal terminal;
  private final String pipeline;
  private long lastNanos;
  private long lastRead;

  ProgressLine(Terminal terminal, String pipeline) {
    this.terminal = terminal;
    this.pipeline = pipeline;
  }

  /** Returns as soon as the run has ended, or this thread is interrupted. */
  void follow(RunningPipeline running) {
    CountDownLatch ended = new CountDownLatch(1);
    var _ = running.report().whenComplete((_, _) -> ended.countDown());
    long startNanos = System.nanoTime();
    try {
      while (!ended.await(INTERVAL_MILLIS, TimeUnit.MILLISECONDS)) {
        show(running.health(), running.counts(), System.nanoTime() - startNanos);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /** Shows the read rate since the previous call. */
  void show(Health health, Counts counts, long elapsedNanos) {
    double rate = (counts.read() - lastRead) * 1e9 / (elapsedNanos - lastNanos);
    lastRead = counts.read();
    lastNanos = elapsedNanos;
    WeirException cause = health.cause();
    long seconds = TimeUnit.NANOSECONDS.toSeconds(elapsedNanos);
    terminal.showProgress(
        String.format(
            Locale.ROOT,
            "%s %s %d:%02d  read %,d (%,.0f/s), written %,d, errors %,d",
            pipeline,
            cause == null ? health.status() : health.status() + " (" + cause.code() + ")",
            seconds / 60,
            seconds % 60,
            counts.read(),
            rate,
            counts.written(),
            counts.errors()));
  }
}
