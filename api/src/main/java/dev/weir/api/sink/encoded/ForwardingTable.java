package dev.weir.api.sink.encoded;

import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.Table;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Type;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** As {@link EncodedTable}, with each row's {@linkplain EncodedBlock#origin origin}. */
public record ForwardingTable(RowFormat.Encoding encoding, boolean takesTombstones)
    implements Table<EncodedBlock> {
  @Override
  public Type.Struct struct() {
    return encoding.struct();
  }

  @Override
  public BlockBuilder<EncodedBlock> newBuilder(Type.Struct used) {
    return new Builder();
  }

  private final class Builder extends EncodedBuilder implements ForwardingBuilder<EncodedBlock> {
    Builder() {
      super(encoding);
    }

    @Override
    public boolean takesTombstones() {
      return takesTombstones;
    }

    @Override
    public void addTombstone() {
      beginRow(EncodedBlock.TOMBSTONE);
      endRow();
    }

    @Override
    public EncodedBlock seal(IntFunction<@Nullable Meta> origins) {
      return seal().withOrigins(origins);
    }
  }
}
