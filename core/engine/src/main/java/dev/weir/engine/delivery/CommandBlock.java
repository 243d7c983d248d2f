package dev.weir.engine.delivery;

import dev.weir.api.sink.Block;
import dev.weir.api.sink.Replica;
import dev.weir.api.type.Row;
import java.util.function.BiConsumer;

/**
 * An operation on a sink that is queued like a block of one row, so that it keeps its order.
 *
 * @param action is given a replica and a token in place of a write, and is retried like one
 */
public record CommandBlock(BiConsumer<Replica<Block>, String> action) implements Block {
  @Override
  public int rowCount() {
    return 1;
  }

  @Override
  public long sizeBytes() {
    return 0;
  }

  @Override
  public Row row(int index) {
    return Row.of();
  }

  @Override
  public Block slice(int[] rows) {
    return this;
  }
}
