package dev.weir.engine.delivery;

import dev.weir.api.sink.Block;
import dev.weir.api.sink.Table;
import java.util.BitSet;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A block on its way to a shard. Immutable.
 *
 * @param table what the block was encoded for
 * @param withdrawnRows gives the rows that should no longer be sent, since they will be read again
 * @param onSettled called once, on the coordinator's thread, when every row has its outcome
 */
public record SealedBatch(
    Table<Block> table,
    Block block,
    Supplier<BitSet> withdrawnRows,
    Consumer<Settlement> onSettled) {}
