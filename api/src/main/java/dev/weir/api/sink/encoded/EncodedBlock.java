package dev.weir.api.sink.encoded;

import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.PartEncoder;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.RowBlock;
import dev.weir.api.source.Meta;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A batch of encoded rows. It keeps the rows too, since not every format can decode them. */
public final class EncodedBlock implements Block {
  /** Stands for a message without a value. It differs from an empty row only by identity. */
  static final Row TOMBSTONE = Row.wrap(FieldNames.of(List.of()), new Object[0]);

  private final RowFormat.Encoding encoding;

  /** Null for a row that a {@link PartEncoder} has written. */
  private final @Nullable Row[] rows;

  private final long rowsBytes;
  private final byte[] bytes;

  /** Where each row starts, and then where the last one ends. */
  private final int[] starts;

  /** Empty unless the table {@linkplain EncodedTable#keepsOrigins() keeps origins}. */
  private final @Nullable Meta[] origins;

  EncodedBlock(
      RowFormat.Encoding encoding,
      @Nullable Row[] rows,
      long rowsBytes,
      byte[] bytes,
      int[] starts,
      @Nullable Meta[] origins) {
    this.encoding = encoding;
    this.origins = origins;
    this.rows = rows;
    this.rowsBytes = rowsBytes;
    this.bytes = bytes;
    this.starts = starts;
  }

  /** The message that a row was made from, if the table keeps origins and it is known. */
  public @Nullable Meta origin(int row) {
    return origins.length == 0 ? null : origins[row];
  }

  /** Whether the row stands for a message without a value. It then has no fields and no bytes. */
  @SuppressWarnings("ReferenceEquality")
  public boolean isTombstone(int row) {
    return rows[row] == TOMBSTONE;
  }

  /** A copy of one row's bytes. */
  public byte[] bytesOf(int row) {
    return Arrays.copyOfRange(bytes, starts[row], starts[row + 1]);
  }

  /** The rows as a whole file or request body. The caller must not change the array. */
  public byte[] toFile() {
    byte[] opening = layout().opening();
    byte[] closing = layout().closing();
    if (opening.length + closing.length == 0) {
      return toStreamBlock();
    }
    OutputBuffer out = new OutputBuffer();
    out.write(opening);
    out.write(toStreamBlock());
    out.write(closing);
    return out.toByteArray();
  }

  /**
   * The rows as one block of a longer stream, without the opening, separator and closing of the
   * {@link #layout()}. The caller must not change the array.
   */
  public byte[] toStreamBlock() {
    return layout().block(joined(layout().separator()), rowCount());
  }

  /** The stream's layout. Only a block of a format that was opened as a stream has one. */
  public RowFormat.Layout layout() {
    return (RowFormat.Layout) encoding;
  }

  private byte[] joined(byte[] separator) {
    if (separator.length == 0) {
      return bytes;
    }
    OutputBuffer out = new OutputBuffer();
    copyRow(0, out);
    for (int row = 1; row < rowCount(); row++) {
      out.write(separator);
      copyRow(row, out);
    }
    return out.toByteArray();
  }

  @Override
  public int rowCount() {
    return rows.length;
  }

  @Override
  public long sizeBytes() {
    return rowsBytes + bytes.length;
  }

  @Override
  public Row row(int index) {
    Row row = rows[index];
    return row != null
        ? row
        : ((PartEncoder.Factory) encoding).decode(ByteBuffer.wrap(bytesOf(index)));
  }

  @Override
  public EncodedBlock slice(int[] indexes) {
    OutputBuffer out = new OutputBuffer();
    int[] kept = new int[indexes.length + 1];
    for (int i = 0; i < indexes.length; i++) {
      copyRow(indexes[i], out);
      kept[i + 1] = out.size();
    }
    @Nullable Meta[] keptOrigins = new Meta[origins.length == 0 ? 0 : indexes.length];
    Arrays.setAll(keptOrigins, i -> origins[indexes[i]]);
    @Nullable Row[] keptRows = new Row[indexes.length];
    Arrays.setAll(keptRows, i -> rows[indexes[i]]);
    long keptBytes = RowBlock.estimateBytes(Arrays.asList(keptRows));
    return new EncodedBlock(encoding, keptRows, keptBytes, out.toByteArray(), kept, keptOrigins);
  }

  private void copyRow(int row, OutputBuffer out) {
    out.write(bytes, starts[row], starts[row + 1] - starts[row]);
  }
}
