package dev.weir.benchmarks.connectors;

/** Times the measured part of a run. */
final class Stopwatch {
  private long startNanos;
  private volatile long elapsedNanos;

  /** What is timed. */
  interface Work {
    void run() throws Exception;
  }

  /** Times the work until it returns, unless it calls {@link #stop()} before that. */
  void time(Work work) throws Exception {
    startNanos = System.nanoTime();
    work.run();
    stop();
  }

  /** Only the first call counts. Any thread of the work may make it. */
  void stop() {
    if (elapsedNanos == 0) {
      elapsedNanos = System.nanoTime() - startNanos;
    }
  }

  double seconds() {
    if (elapsedNanos == 0) {
      throw new IllegalStateException("Nothing was timed");
    }
    return elapsedNanos / 1e9;
  }
}
