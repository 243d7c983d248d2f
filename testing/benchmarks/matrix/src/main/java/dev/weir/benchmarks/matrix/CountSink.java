package dev.weir.benchmarks.matrix;

import dev.weir.api.config.Connector;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.RowSink;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.source.Change;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The cheapest sink: it counts rows. Each JVM has one count, and one such sink at a time. */
public final class CountSink implements RowSink, RowSink.Writer {
  static final AtomicLong ROWS = new AtomicLong();

  @Connector("count")
  CountSink() {
    ROWS.set(0);
  }

  @Override
  public Writer open(SinkContext context) {
    return this;
  }

  /** A sink must take some field of a record, and the operation of a change. */
  @Override
  public Type.Struct columns() {
    return Type.Struct.of(
        Field.of("id", Type.INT64).orAbsent(),
        Field.of("line", Type.TEXT).orAbsent(),
        Field.of(Change.OPERATION_FIELD, Type.TEXT).orAbsent());
  }

  @Override
  public boolean ignoresUnknownFields() {
    return true;
  }

  @Override
  public WriteResult write(List<Row> rows, String token) {
    ROWS.addAndGet(rows.size());
    return WriteResult.WRITTEN;
  }

  @Override
  public Batching batching() {
    return new Batching(10_000, 8 << 20, Duration.ZERO);
  }

  @Override
  public String description() {
    return "count";
  }
}
