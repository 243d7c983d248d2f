package dev.weir.engine.change;

import dev.weir.api.sink.Block;
import dev.weir.api.sink.Replica;
import dev.weir.engine.delivery.CommandBlock;

/** Empties a table in its turn among the changes. */
record TruncateBlock(String target) implements CommandBlock {
  @Override
  public void execute(Replica<Block> replica, String token) {
    replica.truncate(target, token);
  }
}
