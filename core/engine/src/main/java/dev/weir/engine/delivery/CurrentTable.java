package dev.weir.engine.delivery;

import dev.weir.api.sink.Block;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.Table;

/** The last description of a sink's table. Thread-safe. */
final class CurrentTable {
  private final SinkConnection<Block> connection;
  private volatile Table<Block> table;

  /** Blocks. */
  CurrentTable(SinkConnection<Block> connection) {
    this.connection = connection;
    this.table = connection.describe();
  }

  /** The same instance for as long as the table does not change. */
  Table<Block> get() {
    return table;
  }

  /** Describes the table again. Blocks. */
  synchronized Table<Block> refresh() {
    Table<Block> described = connection.describe();
    if (!described.equals(table)) {
      table = described;
    }
    return table;
  }
}
