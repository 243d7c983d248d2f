package dev.weir.binding;

import dev.weir.api.sink.Block;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Names;
import dev.weir.binding.conversion.NamesCache;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands a row to generated code, with the place that each column's field has in it. */
final class RowEncoder<B extends Block> implements Encoder<Row, B> {
  private final BlockBuilder<B> builder;
  private final Generated generated;
  private final NamesCache<int[]> places;
  private @Nullable FieldNames lastNames;
  private int[] lastPlaces = {};

  /** What is generated for a table. */
  interface Generated {
    /** {@code places} has the index of each column's field, or -1 if that is absent. */
    void write(Row row, int[] places);
  }

  RowEncoder(
      BlockBuilder<B> builder, Generated generated, Type.Struct columns, boolean dropsUnknown) {
    this.builder = builder;
    this.generated = generated;
    List<String> names = Names.of(columns);
    this.places =
        new NamesCache<>(
            names.size(), offered -> Names.matchColumns(names, offered.asList(), dropsUnknown));
  }

  @Override
  public BlockBuilder<B> builder() {
    return builder;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Rows with the same fields share their names.
  public void encode(Row record) {
    if (record.names() != lastNames) {
      lastPlaces = places.get(record.names());
      lastNames = record.names();
    }
    generated.write(record, lastPlaces);
  }
}
