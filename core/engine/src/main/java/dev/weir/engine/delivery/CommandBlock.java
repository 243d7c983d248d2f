package dev.weir.engine.delivery;

import dev.weir.api.sink.Block;
import dev.weir.api.sink.Replica;
import dev.weir.api.type.Row;

/** An operation on a sink that is queued like a block of one row, so that it keeps its order. */
public interface CommandBlock extends Block {
  /** Runs on an I/O thread in place of a write, and is retried like one. */
  void execute(Replica<Block> replica, String token);

  @Override
  default int rowCount() {
    return 1;
  }

  @Override
  default long sizeBytes() {
    return 0;
  }

  @Override
  default Row row(int index) {
    return Row.of();
  }

  @Override
  default Block slice(int[] rows) {
    return this;
  }
}
