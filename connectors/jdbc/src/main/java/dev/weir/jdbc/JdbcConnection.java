package dev.weir.jdbc;

import dev.weir.api.sink.Block;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import java.util.List;

/** Presents a {@link JdbcWriter} to the engine as one shard, whose blocks may be encoded. */
record JdbcConnection(JdbcWriter writer, String name)
    implements SinkConnection<Block>, Replica<Block> {
  @Override
  @SuppressWarnings("unchecked") // The writer takes a block of any class.
  public synchronized Table<Block> describe() {
    return (Table<Block>) writer.describe();
  }

  @Override
  public List<List<Replica<Block>>> shards() {
    return List.of(List.of(this));
  }

  @Override
  public boolean replacesByKey() {
    return writer.replacesByKey();
  }

  @Override
  public synchronized WriteResult write(Block block, String token) {
    return writer.write(block, token);
  }

  @Override
  public synchronized int[] mayOverwrite(Block block) {
    return writer.mayOverwrite(JdbcWriter.rowsOf(block));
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
