package dev.weir.binding;

import dev.weir.api.sink.Block;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Names;
import dev.weir.binding.conversion.NamesCache;
import java.util.List;

/**
 * Encodes {@link Row}s with generated code. It resolves the index of each column's field once for
 * each set of field names.
 */
final class RowEncoder<B extends Block> implements Encoder<Row, B> {
  private final BlockBuilder<B> builder;
  private final Generated generated;
  private final NamesCache<int[]> indexes;

  /** The interface of the class that is generated for a table. */
  interface Generated {
    /** {@code indexes} has the index of each column's field, or -1 if that is absent. */
    void write(Row row, int[] indexes);
  }

  RowEncoder(
      BlockBuilder<B> builder, Generated generated, Type.Struct columns, boolean dropsUnknown) {
    this.builder = builder;
    this.generated = generated;
    List<String> names = Names.of(columns);
    this.indexes =
        new NamesCache<>(
            names.size(), offered -> Names.matchColumns(names, offered.asList(), dropsUnknown));
  }

  @Override
  public BlockBuilder<B> builder() {
    return builder;
  }

  @Override
  public void encode(Row record) {
    generated.write(record, indexes.get(record.names()));
  }
}
