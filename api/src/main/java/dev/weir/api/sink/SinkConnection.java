package dev.weir.api.sink;

import java.util.List;

/**
 * A sink during one run. The engine calls it on I/O threads, and each call may block for a bounded
 * time. The engine keeps the connection during an outage, so a call that follows a failure must
 * reconnect. It never retries by itself.
 *
 * @param <B> the sink's own form of a batch
 */
public interface SinkConnection<B extends Block> extends AutoCloseable {
  /**
   * Reads the table's current schema. Called at start, once a minute, when a record does not fit,
   * and after {@link WriteResult.TableChanged}. A write may be in progress at the same time.
   */
  Table<B> describe();

  /** The replicas of each shard. A batch is delivered once any one replica has it. Never blocks. */
  List<List<Replica<B>>> shards();

  /** How many writes a shard may have in flight. With 1, batches arrive strictly in order. */
  default int writesInFlight() {
    return 1;
  }

  /**
   * Whether a row replaces an earlier one with its key, so that a replay must first ask what it
   * {@linkplain Replica#mayOverwrite may overwrite}. May block.
   */
  default boolean replacesByKey() {
    return false;
  }

  /** Called at the end of the run, possibly while a write that has timed out is still running. */
  @Override
  default void close() {}
}
