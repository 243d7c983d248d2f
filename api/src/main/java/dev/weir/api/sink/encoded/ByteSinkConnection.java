package dev.weir.api.sink.encoded;

import dev.weir.api.sink.Replica;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Presents a {@link ByteSink.Writer} to the engine as one shard with one replica. */
record ByteSinkConnection(ByteSink.Writer writer, Table<EncodedBlock> table, String name)
    implements SinkConnection<EncodedBlock>, Replica<EncodedBlock> {
  @Override
  public Table<EncodedBlock> describe() {
    synchronized (lock()) {
      writer.check();
    }
    return table;
  }

  @Override
  public List<List<Replica<EncodedBlock>>> shards() {
    return List.of(List.of(this));
  }

  @Override
  public int writesInFlight() {
    return writer.writesInFlight();
  }

  @Override
  public boolean replacesByKey() {
    return writer.replacesByKey();
  }

  @Override
  public WriteResult write(EncodedBlock block, String token) {
    synchronized (lock()) {
      try {
        return writer.write(block, token);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @Override
  public void close() {
    writer.close();
  }

  /** A writer that takes concurrent calls gets a new lock for each, which excludes nothing. */
  private Object lock() {
    return writesInFlight() == 1 ? this : new Object();
  }
}
