package dev.weir.benchmarks.connectors;

import java.util.List;

/** One connector's comparisons. The constructor starts the server that they need. */
interface Cases extends AutoCloseable {
  List<Comparison> comparisons();

  @Override
  default void close() {}
}
