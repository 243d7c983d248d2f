package dev.weir.benchmarks.connectors;

/** One way to move {@link Order}s. */
interface Contender {
  /**
   * Sets the scene, has the stopwatch time the moving of orders 0 to {@code records - 1}, from
   * connecting to the last acknowledgement, and returns how many different ones have arrived.
   */
  long run(int records, Stopwatch stopwatch) throws Exception;
}
