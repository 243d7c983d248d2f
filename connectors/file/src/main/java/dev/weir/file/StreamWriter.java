package dev.weir.file;

import dev.weir.api.format.RowFormat.Layout;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.sink.encoded.EncodedTable;
import java.util.List;

/** A connection to one stream of bytes, to which each batch is added as a block of a format. */
abstract class StreamWriter implements SinkConnection<EncodedBlock>, Replica<EncodedBlock> {
  final Layout layout;

  StreamWriter(Layout layout) {
    this.layout = layout;
  }

  /** Adds a block, with the opening or the separator before it. Called one at a time. */
  abstract void append(byte[] block);

  @Override
  public final Table<EncodedBlock> describe() {
    return new EncodedTable(layout);
  }

  @Override
  public final List<List<Replica<EncodedBlock>>> shards() {
    return List.of(List.of(this));
  }

  @Override
  public final synchronized WriteResult write(EncodedBlock rows, String token) {
    append(layout.block(rows.joined(layout.separator()), rows.rowCount()));
    return WriteResult.WRITTEN;
  }
}
