package dev.weir.benchmarks.connectors;

/** Times the part of a run that counts. */
final class Stopwatch {
  private long elapsedNanos;

  /** What is timed. */
  interface Work {
    void run() throws Exception;
  }

  void time(Work work) throws Exception {
    long startNanos = System.nanoTime();
    work.run();
    elapsedNanos += System.nanoTime() - startNanos;
  }

  double seconds() {
    if (elapsedNanos == 0) {
      throw new IllegalStateException("Nothing was timed");
    }
    return elapsedNanos / 1e9;
  }
}
