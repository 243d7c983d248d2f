package dev.weir.engine.delivery;

import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Table;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A block of encoded rows on its way to a shard. Immutable.
 *
 * @param table the table for which the block was encoded
 */
public record SealedBatch(Table<Block> table, Block block, Sender sender) {
  /** The worker that has sealed a batch. The coordinator calls these methods; none may block. */
  public interface Sender {
    /** The rows that should no longer be sent, since another reader will read them again. */
    BitSet withdrawnRows();

    /** Why the search for bad rows should stop, or null. */
    @Nullable WeirException cancellation();

    /** True if the batch must wait until the worker has handled the rows rejected so far. */
    boolean isOverloaded();

    /** Called with any number of {@link BatchOutcome.Partial}s, and then with the final outcome. */
    void acknowledge(BatchOutcome outcome);
  }
}
