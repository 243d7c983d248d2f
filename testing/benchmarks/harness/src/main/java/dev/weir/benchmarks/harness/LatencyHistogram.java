package dev.weir.benchmarks.harness;

import java.util.Map;
import java.util.TreeMap;

/** How many rows took how long, rounded up to milliseconds. Any thread may call. */
final class LatencyHistogram {
  private final Map<Long, Long> rowsByMillis = new TreeMap<>();
  private long rows;

  synchronized void add(long micros) {
    rowsByMillis.merge(Math.ceilDiv(micros, 1000), 1L, Long::sum);
    rows++;
  }

  synchronized long rows() {
    return rows;
  }

  /** The least number of milliseconds within which this percentage of the rows arrived. */
  synchronized long percentile(int percent) {
    long left = Math.ceilDiv(rows * percent, 100);
    for (Map.Entry<Long, Long> delay : rowsByMillis.entrySet()) {
      left -= delay.getValue();
      if (left <= 0) {
        return delay.getKey();
      }
    }
    throw new IllegalStateException("No row arrived");
  }
}
