package com.example.orders;

import dev.weir.api.Metrics;
import dev.weir.api.chain.Collector;
import dev.weir.api.chain.Emitter;
import dev.weir.api.chain.StageLifecycle;
import java.util.LinkedHashMap;
import java.util.Map;

/** Of an order's versions in one polled batch, passes on the last. Each worker has its own. */
final class LatestOfEach implements Collector<Order>, StageLifecycle {
  private final Map<Long, Order> held = new LinkedHashMap<>();
  private final Emitter<Order> out;
  private final Metrics.Counter superseded;

  LatestOfEach(Emitter<Order> out, Metrics metrics) {
    this.out = out;
    this.superseded =
        metrics.counter("orders_superseded_total", "Versions that a later one replaced.", Map.of());
  }

  @Override
  public void collect(Order order) {
    if (held.put(order.id(), order) != null) {
      superseded.add(1);
    }
  }

  /** A stage with no drain() emits everything here, and its batch can then be committed. */
  @Override
  public void flush() {
    held.values().forEach(out::emit);
    held.clear();
  }
}
