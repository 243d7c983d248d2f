package dev.weir.file;

import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.RowBlock;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.Write;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Takes any struct, and encodes each row with a format as it comes. */
record EncodedTable(RowFormat format) implements Table<EncodedTable.Rows> {
  @Override
  public Type.Struct struct() {
    return Type.Struct.OPEN;
  }

  @Override
  public BlockBuilder<Rows> newBuilder(Type.Struct used) {
    return new Builder(format.newEncoder());
  }

  /** A row beside its bytes, from which a format need not be able to give it back. */
  record Encoded(Row row, byte[] bytes) {
    long sizeBytes() {
      return bytes.length + RowBlock.estimateBytes(row);
    }
  }

  record Rows(List<Encoded> rows, long sizeBytes) implements Block {
    @Override
    public int rowCount() {
      return rows.size();
    }

    @Override
    public Row row(int index) {
      return rows.get(index).row();
    }

    @Override
    public Rows slice(int[] indexes) {
      List<Encoded> kept = Arrays.stream(indexes).mapToObj(rows::get).toList();
      return new Rows(kept, kept.stream().mapToLong(Encoded::sizeBytes).sum());
    }

    long encodedBytes() {
      return rows.stream().mapToLong(row -> row.bytes().length).sum();
    }
  }

  private static final class Builder implements BlockBuilder<Rows>, Write.OfObject {
    private final RowFormat.Encoder encoder;
    private final List<Encoded> rows = new ArrayList<>();
    private int completeRows;
    private long sizeBytes;

    Builder(RowFormat.Encoder encoder) {
      this.encoder = encoder;
    }

    @Override
    public Write writer() {
      return this;
    }

    @Override
    public void write(Object row) {
      rows.add(new Encoded((Row) row, encoder.encode((Row) row)));
    }

    @Override
    public void endRow() {
      sizeBytes += rows.get(completeRows++).sizeBytes();
    }

    @Override
    public void discardRow() {
      rows.subList(completeRows, rows.size()).clear();
    }

    @Override
    public long sizeBytes() {
      return sizeBytes;
    }

    @Override
    public Rows seal() {
      Rows block = new Rows(List.copyOf(rows), sizeBytes);
      rows.clear();
      completeRows = 0;
      sizeBytes = 0;
      return block;
    }
  }
}
