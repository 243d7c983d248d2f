package dev.weir.benchmarks.harness;

import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Measures a run's CPU time per row from one third of its rows to nine tenths. That leaves out
 * start-up and most of the JIT's work. The span stops short of the last row so that, at both of its
 * ends, the contender has worked on about as many rows that it has not yet sent.
 */
final class SteadyCost {
  private final long rows;
  private final Supplier<Duration> cpuTime;
  private @Nullable Reading first;
  private @Nullable Reading last;

  private record Reading(long rows, Duration cpu) {}

  SteadyCost(long rows, Supplier<Duration> cpuTime) {
    this.rows = rows;
    this.cpuTime = cpuTime;
  }

  /** Call it after each insert, with the number of rows so far. */
  synchronized void counted(long soFar) {
    if (first == null && soFar >= rows / 3) {
      first = new Reading(soFar, cpuTime.get());
    } else if (last == null && soFar >= rows * 9 / 10 && soFar < rows) {
      last = new Reading(soFar, cpuTime.get());
    }
  }

  /** NaN if the run had too few inserts. */
  synchronized double nanosPerRow() {
    return first == null || last == null
        ? Double.NaN
        : (double) last.cpu.minus(first.cpu).toNanos() / (last.rows - first.rows);
  }
}
