package dev.weir.replay.run;

import dev.weir.api.sink.Block;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Wraps a sink's connection for a replay: it replaces the tokens of writes or, in a dry run, writes
 * nothing.
 *
 * @param tokens null in a dry run, which writes nothing
 * @param overwrites not null in a dry run that asks the sinks for the rows' keys
 */
record ReplayConnection(
    String sink,
    SinkConnection<Block> connection,
    @Nullable WriteTokens tokens,
    @Nullable OverwriteCheck overwrites)
    implements SinkConnection<Block> {
  @Override
  public Table<Block> describe() {
    return connection.describe();
  }

  @Override
  public List<List<Replica<Block>>> shards() {
    return connection.shards().stream()
        .map(shard -> shard.stream().map(this::replica).toList())
        .toList();
  }

  @Override
  public int writesInFlight() {
    return connection.writesInFlight();
  }

  @Override
  public void close() {
    connection.close();
  }

  private Replica<Block> replica(Replica<Block> real) {
    return new Replica<>() {
      @Override
      public String name() {
        return real.name();
      }

      @Override
      public WriteResult write(Block block, String token) {
        if (tokens != null) {
          return real.write(block, tokens.of(sink, block, token));
        }
        return overwrites == null ? WriteResult.WRITTEN : overwrites.lookUpKeys(sink, real, block);
      }
    };
  }
}
