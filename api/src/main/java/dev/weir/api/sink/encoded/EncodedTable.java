package dev.weir.api.sink.encoded;

import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.Table;
import dev.weir.api.type.Type;

/** The table of a sink that takes bytes. Workers encode each row with a format as it comes. */
public record EncodedTable(RowFormat.Encoding encoding) implements Table<EncodedBlock> {
  @Override
  public Type.Struct struct() {
    return encoding.struct();
  }

  @Override
  public BlockBuilder<EncodedBlock> newBuilder(Type.Struct used) {
    return new EncodedBuilder(encoding);
  }
}
