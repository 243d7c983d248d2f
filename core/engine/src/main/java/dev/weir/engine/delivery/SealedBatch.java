package dev.weir.engine.delivery;

import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Table;
import java.util.BitSet;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A block on its way to a shard. Immutable.
 *
 * @param table what the block was encoded for
 * @param withdrawnRows gives the rows that should no longer be sent, since they will be read again
 * @param calledOff gives the cause, once it is no longer worth searching for bad rows
 * @param isHeldUp whether sending must wait until its worker has dealt with earlier rejected rows
 * @param onSettled called on the coordinator's thread: with any number of {@link
 *     Settlement.Searching}, and then once with the outcome
 */
public record SealedBatch(
    Table<Block> table,
    Block block,
    Supplier<BitSet> withdrawnRows,
    Supplier<@Nullable WeirException> calledOff,
    BooleanSupplier isHeldUp,
    Consumer<Settlement> onSettled) {}
