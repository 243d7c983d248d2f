package dev.weir.api.sink;

import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table whose blocks are lists of rows. */
public record RowTable(
    Type.Struct struct, boolean ignoresUnknownFields, @Nullable ChangeLayout changeLayout)
    implements Table<RowBlock> {

  public RowTable(Type.Struct struct, boolean ignoresUnknownFields) {
    this(struct, ignoresUnknownFields, null);
  }

  @Override
  public BlockBuilder<RowBlock> newBuilder(Type.Struct used) {
    return new Builder();
  }

  private static final class Builder implements BlockBuilder<RowBlock>, Write.OfObject {
    private List<Row> rows = new ArrayList<>();
    private long sizeBytes;

    @Override
    public Write writer() {
      return this;
    }

    @Override
    public void write(Object row) {
      rows.add((Row) row);
      sizeBytes += RowBlock.estimateBytes(row);
    }

    // A row comes whole, in one call, or not at all.
    @Override
    public void endRow() {}

    @Override
    public void discardRow() {}

    @Override
    public long sizeBytes() {
      return sizeBytes;
    }

    @Override
    public RowBlock seal() {
      RowBlock block = new RowBlock(Collections.unmodifiableList(rows), sizeBytes);
      rows = new ArrayList<>();
      sizeBytes = 0;
      return block;
    }
  }
}
