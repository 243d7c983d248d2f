package dev.weir.jdbc;

import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.Table;
import dev.weir.api.type.Type;
import java.util.List;

/** A PostgreSQL table whose rows the workers encode in the binary format of COPY. */
record CopyTable(Type.Struct struct, boolean ignoresUnknownFields, List<BinaryColumn> columns)
    implements Table<CopyBlock> {

  @Override
  public BlockBuilder<CopyBlock> newBuilder(Type.Struct used) {
    return new CopyBlockBuilder(this, used.fields());
  }

  BinaryColumn column(String name) {
    return columns.stream().filter(column -> column.name().equals(name)).findFirst().orElseThrow();
  }
}
