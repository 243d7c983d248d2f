package dev.weir.engine.delivery;

import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;

/**
 * A sink's connection, with the limits that this run applies to it.
 *
 * @param name that of the sink's stage
 * @param writesPerShard how many writes may run at once in each shard
 */
public record ConnectedSink(
    String name,
    Sink sink,
    SinkConnection<Block> connection,
    Batching batching,
    int writesPerShard) {}
