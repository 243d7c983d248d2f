package dev.weir.api.sink;

import java.util.List;

/**
 * A sink during one run. Its methods are called on I/O threads and may block, for a bounded time.
 * It outlives outages: after a failure, the next call reconnects. It never retries by itself.
 *
 * @param <B> the sink's own form of a batch
 */
public interface SinkConnection<B extends Block> extends AutoCloseable {
  /**
   * Reads what the sink takes now. Called at start, once a minute, when a record does not fit, and
   * after {@link WriteResult.TableChanged}; possibly while a write is under way.
   */
  Table<B> describe();

  /**
   * For each shard, its replicas. Any one replica's acknowledgement is a delivery. Never blocks.
   */
  List<List<Replica<B>>> shards();

  /** How many writes a shard may have under way. With 1, batches arrive strictly in order. */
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

  /** Called at the end of the run. A write that outlasted the drain may still be under way. */
  @Override
  default void close() {}
}
