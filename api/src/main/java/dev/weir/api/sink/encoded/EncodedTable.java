package dev.weir.api.sink.encoded;

import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.Table;
import dev.weir.api.type.Type;

/**
 * The table of a sink that takes bytes. Workers encode each row with a format as it comes.
 *
 * @param keepsOrigins whether blocks have each row's {@linkplain EncodedBlock#origin origin}
 * @param takesTombstones whether blocks that have origins also get the source's tombstones
 */
public record EncodedTable(
    RowFormat.Encoding encoding, boolean keepsOrigins, boolean takesTombstones)
    implements Table<EncodedBlock> {
  public EncodedTable(RowFormat.Encoding encoding) {
    this(encoding, false, false);
  }

  @Override
  public Type.Struct struct() {
    return encoding.struct();
  }

  @Override
  public BlockBuilder<EncodedBlock> newBuilder(Type.Struct used) {
    return keepsOrigins
        ? new EncodedBuilder.WithOrigins(encoding, takesTombstones)
        : new EncodedBuilder(encoding);
  }
}
