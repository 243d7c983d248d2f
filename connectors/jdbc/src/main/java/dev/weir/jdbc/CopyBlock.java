package dev.weir.jdbc;

import dev.weir.api.sink.Block;
import dev.weir.api.sink.RowBlock;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows as the {@linkplain BinaryColumn cells} of a binary COPY, one for each field that a row has.
 *
 * <p>A value that its column does not {@linkplain BinaryColumn#takesAsIs take as it is} is
 * <em>deferred</em>: it stays an object until the block is written, when it is converted or its row
 * is rejected.
 */
final class CopyBlock implements Block {
  /** The length of a deferred value's cell, which has no bytes. */
  static final int DEFERRED = -2;

  /** An offset and a reference. */
  static final int BYTES_PER_ROW = 8;

  /** The fields of a row. Rows with the same fields share one, unless they defer values. */
  record RowShape(FieldNames names, List<BinaryColumn> columns, List<Object> deferred) {
    long deferredBytes() {
      return deferred.isEmpty() ? 0 : RowBlock.estimateBytes(deferred);
    }
  }

  private final CopyTable table;
  private final byte[] cells;

  /** Where each row starts, and then where the last one ends. */
  private final int[] offsets;

  private final RowShape[] shapes;
  private final long sizeBytes;

  CopyBlock(CopyTable table, byte[] cells, int[] offsets, RowShape[] shapes, long sizeBytes) {
    this.table = table;
    this.cells = cells;
    this.offsets = offsets;
    this.shapes = shapes;
    this.sizeBytes = sizeBytes;
  }

  @Override
  public int rowCount() {
    return shapes.length;
  }

  @Override
  public long sizeBytes() {
    return sizeBytes;
  }

  FieldNames namesOf(int row) {
    return shapes[row].names();
  }

  /** Whether the table still has the columns that the rows were encoded for. */
  boolean fits(TableLayout layout) {
    return table.columns().equals(BinaryColumn.allOf(layout.columns()));
  }

  /**
   * Adds a row's cells to a COPY into a table that they {@linkplain #fits fit}, or throws a record
   * error.
   *
   * @param fields for each column of the COPY, the index of the row's field, or -1 for a null
   */
  void copy(int row, int[] fields, CopyEncoder encoder) {
    RowShape shape = shapes[row];
    int position = offsets[row];
    if (shape.deferred().isEmpty() && fields.length == shape.columns().size()) {
      encoder.addBytes(cells, position, offsets[row + 1] - position);
      return;
    }
    ByteBuffer in = ByteBuffer.wrap(cells);
    int deferred = 0;
    for (int column = 0; column < fields.length; column++) {
      if (fields[column] < 0) {
        encoder.add(column, null);
        continue;
      }
      int length = in.getInt(position);
      int cellBytes = Integer.BYTES + Math.max(0, length);
      if (length == DEFERRED) {
        encoder.add(column, shape.deferred().get(deferred++));
      } else {
        encoder.addBytes(cells, position, cellBytes);
      }
      position += cellBytes;
    }
  }

  @Override
  public Row row(int index) {
    RowShape shape = shapes[index];
    ByteBuffer in = ByteBuffer.wrap(cells).position(offsets[index]);
    Iterator<Object> deferred = shape.deferred().iterator();
    @Nullable Object[] values = new Object[shape.columns().size()];
    for (int i = 0; i < values.length; i++) {
      int length = in.getInt();
      values[i] =
          switch (length) {
            case BinaryColumn.NULL -> null;
            case DEFERRED -> deferred.next();
            default -> shape.columns().get(i).read(in, length);
          };
    }
    return Row.wrap(shape.names(), values);
  }

  @Override
  public CopyBlock slice(int[] rows) {
    CopyBuffer kept = new CopyBuffer();
    int[] keptOffsets = new int[rows.length + 1];
    RowShape[] keptShapes = new RowShape[rows.length];
    long otherBytes = 0;
    for (int i = 0; i < rows.length; i++) {
      int row = rows[i];
      kept.addBytes(cells, offsets[row], offsets[row + 1] - offsets[row]);
      keptOffsets[i + 1] = kept.size;
      keptShapes[i] = shapes[row];
      otherBytes += BYTES_PER_ROW + shapes[row].deferredBytes();
    }
    return new CopyBlock(
        table,
        Arrays.copyOf(kept.bytes, kept.size),
        keptOffsets,
        keptShapes,
        kept.size + otherBytes);
  }
}
