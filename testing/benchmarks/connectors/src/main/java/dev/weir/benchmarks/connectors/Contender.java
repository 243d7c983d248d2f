package dev.weir.benchmarks.connectors;

/** One way to move {@link Order}s. */
interface Contender {
  /**
   * Prepares the run, moves orders 0 to {@code records - 1}, and returns how many distinct orders
   * have arrived. The stopwatch covers the time from connecting to the last acknowledgement.
   */
  long run(int records, Stopwatch stopwatch) throws Exception;
}
