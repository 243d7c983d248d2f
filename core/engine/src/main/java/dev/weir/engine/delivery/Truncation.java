package dev.weir.engine.delivery;

import dev.weir.api.sink.Block;
import dev.weir.api.type.Row;

/** A truncate, as a block of one row, so that it keeps its place in a shard's queue. */
public record Truncation(String target) implements Block {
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
