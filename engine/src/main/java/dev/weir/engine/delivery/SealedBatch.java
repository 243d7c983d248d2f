package dev.weir.engine.delivery;

import dev.weir.api.sink.Block;
import dev.weir.api.sink.Table;
import java.util.function.Consumer;

/**
 * A block on its way to a shard. Immutable.
 *
 * @param table what the block was encoded for
 * @param onSettled called once, on the coordinator's thread, when every row has its outcome
 */
public record SealedBatch(Table<Block> table, Block block, Consumer<Settlement> onSettled) {}
