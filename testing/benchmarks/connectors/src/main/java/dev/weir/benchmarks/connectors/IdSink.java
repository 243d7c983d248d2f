package dev.weir.benchmarks.connectors;

import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.Write;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.Arrays;
import java.util.List;

/**
 * Passes each order's id to a {@link OrderCounter}. Like the loops, it does not convert the order
 * to a row.
 */
record IdSink(OrderCounter counter) implements Sink {
  @Override
  public SinkConnection<?> connect(SinkContext context) {
    return new Connection(counter);
  }

  @Override
  public Batching batching() {
    return counter.batching();
  }

  @Override
  public String description() {
    return counter.description();
  }

  private record Connection(OrderCounter counter)
      implements SinkConnection<Ids>, Table<Ids>, Replica<Ids> {
    @Override
    public Table<Ids> describe() {
      return this;
    }

    @Override
    public List<List<Replica<Ids>>> shards() {
      return List.of(List.of(this));
    }

    @Override
    public Type.Struct struct() {
      return counter.columns();
    }

    @Override
    public boolean ignoresUnknownFields() {
      return true;
    }

    @Override
    public BlockBuilder<Ids> newBuilder(Type.Struct used) {
      return new Builder();
    }

    @Override
    public String name() {
      return counter.description();
    }

    @Override
    public WriteResult write(Ids block, String token) {
      for (long id : block.ids) {
        counter.add(id);
      }
      return WriteResult.WRITTEN;
    }
  }

  private record Ids(long[] ids) implements Block {
    @Override
    public int rowCount() {
      return ids.length;
    }

    @Override
    public long sizeBytes() {
      return (long) Long.BYTES * ids.length;
    }

    @Override
    public Row row(int index) {
      return Row.of("id", ids[index]);
    }

    @Override
    public Ids slice(int[] rows) {
      return new Ids(Arrays.stream(rows).mapToLong(row -> ids[row]).toArray());
    }
  }

  private static final class Builder implements BlockBuilder<Ids>, Write.OfLong {
    private long[] ids = new long[1];
    private int count;

    @Override
    public Write writer() {
      return (Write.Fields) () -> List.of(this);
    }

    @Override
    public void write(long id) {
      ids[count] = id;
    }

    @Override
    public void endRow() {
      if (++count == ids.length) {
        ids = Arrays.copyOf(ids, 2 * count);
      }
    }

    @Override
    public void discardRow() {}

    @Override
    public long sizeBytes() {
      return (long) Long.BYTES * count;
    }

    @Override
    public Ids seal() {
      Ids sealed = new Ids(Arrays.copyOf(ids, count));
      count = 0;
      return sealed;
    }
  }
}
