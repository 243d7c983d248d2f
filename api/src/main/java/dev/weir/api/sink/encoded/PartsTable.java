package dev.weir.api.sink.encoded;

import dev.weir.api.format.PartEncoder;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.Table;
import dev.weir.api.type.Type;

/** Like {@link EncodedTable}, for a sink that never needs the rows that its bytes were made of. */
record PartsTable(PartEncoder.Factory encoding) implements Table<EncodedBlock> {
  @Override
  public Type.Struct struct() {
    return Type.Struct.OPEN;
  }

  @Override
  public BlockBuilder<EncodedBlock> newBuilder(Type.Struct used) {
    return new EncodedBuilder.WithParts(encoding);
  }
}
