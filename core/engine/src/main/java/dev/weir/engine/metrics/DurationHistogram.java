package dev.weir.engine.metrics;

import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.Exemplars;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.function.LongConsumer;

/** One series of a histogram that is given nanoseconds and shows seconds. Thread-safe. */
final class DurationHistogram implements LongConsumer {
  private static final double[] UPPER_SECONDS = {
    0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, Double.POSITIVE_INFINITY
  };

  private final long[] counts = new long[UPPER_SECONDS.length];
  private double sumSeconds;

  @Override
  public synchronized void accept(long nanos) {
    double seconds = nanos / 1e9;
    int bucket = 0;
    while (seconds > UPPER_SECONDS[bucket]) {
      bucket++;
    }
    counts[bucket]++;
    sumSeconds += seconds;
  }

  synchronized HistogramDataPointSnapshot snapshot(Labels labels) {
    return new HistogramDataPointSnapshot(
        ClassicHistogramBuckets.of(UPPER_SECONDS, counts), sumSeconds, labels, Exemplars.EMPTY, 0);
  }
}
