package dev.weir.cli;

import static dev.weir.cli.Terminal.format;

import dev.weir.RunningPipeline;
import dev.weir.api.report.Counts;
import dev.weir.api.report.Health;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Shows a run's status and counts on one line of the terminal, and keeps it up to date. */
final class ProgressLine {
  private static final long INTERVAL_MILLIS = 500;

  private ProgressLine() {}

  /** Returns as soon as the run has ended, or this thread is interrupted. */
  static void follow(String pipeline, RunningPipeline running, Terminal terminal) {
    CountDownLatch ended = new CountDownLatch(1);
    var _ = running.report().whenComplete((_, _) -> ended.countDown());
    long startNanos = System.nanoTime();
    long lastNanos = startNanos;
    long lastRead = 0;
    try {
      while (!ended.await(INTERVAL_MILLIS, TimeUnit.MILLISECONDS)) {
        Counts counts = running.counts();
        long nowNanos = System.nanoTime();
        double rate = (counts.read() - lastRead) * 1e9 / (nowNanos - lastNanos);
        long seconds = TimeUnit.NANOSECONDS.toSeconds(nowNanos - startNanos);
        terminal.showProgress(pipeline + " " + text(running.health(), seconds, counts, rate));
        lastRead = counts.read();
        lastNanos = nowNanos;
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private static String text(Health health, long seconds, Counts counts, double rate) {
    return health.status()
        + (health.cause() == null ? "" : " (" + health.cause().code() + ")")
        + format(" %d:%02d  read %,d (%,.0f/s)", seconds / 60, seconds % 60, counts.read(), rate)
        + format(", written %,d, errors %,d", counts.written(), counts.errors());
  }
}
