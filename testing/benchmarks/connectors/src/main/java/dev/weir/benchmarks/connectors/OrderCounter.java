package dev.weir.benchmarks.connectors;

import static java.util.Objects.requireNonNull;

import dev.weir.api.sink.Batching;
import dev.weir.api.sink.RowSink;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Counts distinct orders, for a loop or as a pipeline's sink. Thread-safe. */
final class OrderCounter implements RowSink, RowSink.Writer {
  private final BitSet seen = new BitSet();
  private final int expected;
  private final CountDownLatch complete = new CountDownLatch(1);
  private int count;

  OrderCounter(int expected) {
    this.expected = expected;
  }

  synchronized void add(long id) {
    int index = Math.toIntExact(id);
    if (!seen.get(index)) {
      seen.set(index);
      if (++count == expected) {
        complete.countDown();
      }
    }
  }

  synchronized int count() {
    return count;
  }

  /** Returns the count and starts afresh, for a service that outlives a run. */
  synchronized int takeCount() {
    int taken = count;
    seen.clear();
    count = 0;
    return taken;
  }

  /** Waits until the expected number has come, for a source that has no end. */
  void await() throws InterruptedException {
    if (!complete.await(5, TimeUnit.MINUTES)) {
      throw new IllegalStateException("Only " + count() + " of " + expected + " have come");
    }
  }

  @Override
  public Writer open(SinkContext context) {
    return this;
  }

  @Override
  public Type.Struct columns() {
    return Type.Struct.of(Field.of("id", Type.INT64));
  }

  @Override
  public boolean ignoresUnknownFields() {
    return true;
  }

  @Override
  public synchronized WriteResult write(List<Row> rows, String token) {
    rows.forEach(row -> add((Long) requireNonNull(row.valueAt(0))));
    return WriteResult.WRITTEN;
  }

  @Override
  public Batching batching() {
    return new Batching(10_000, 8 << 20, Duration.ZERO);
  }

  @Override
  public String description() {
    return "tally";
  }
}
