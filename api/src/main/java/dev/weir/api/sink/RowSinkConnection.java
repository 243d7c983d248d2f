package dev.weir.api.sink;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Presents a {@link RowSink.Writer} to the engine as one shard with one replica. */
record RowSinkConnection(RowSink.Writer writer, String name)
    implements SinkConnection<RowBlock>, Replica<RowBlock> {
  @Override
  public synchronized Table<RowBlock> describe() {
    return new RowTable(writer.columns(), writer.ignoresUnknownFields(), writer.changeLayout());
  }

  @Override
  public List<List<Replica<RowBlock>>> shards() {
    return List.of(List.of(this));
  }

  @Override
  public boolean replacesByKey() {
    return writer.replacesByKey();
  }

  @Override
  public synchronized WriteResult write(RowBlock block, String token) {
    try {
      return writer.write(block.rows(), token);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized int[] mayOverwrite(RowBlock block) {
    return writer.mayOverwrite(block.rows());
  }

  @Override
  public synchronized void truncate(String target, String token) {
    writer.truncate(target);
  }

  @Override
  public void close() {
    writer.close();
  }
}
