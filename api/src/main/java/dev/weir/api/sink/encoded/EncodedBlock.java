package dev.weir.api.sink.encoded;

import dev.weir.api.format.OutputBuffer;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.RowBlock;
import dev.weir.api.type.Row;
import java.util.Arrays;

/** Rows beside their bytes, from which a format need not be able to give them back. */
public final class EncodedBlock implements Block {
  private final RowBlock rows;
  private final byte[] bytes;

  /** Where each row starts, and then where the last one ends. */
  private final int[] starts;

  EncodedBlock(RowBlock rows, byte[] bytes, int[] starts) {
    this.rows = rows;
    this.bytes = bytes;
    this.starts = starts;
  }

  /** A copy of one row's bytes. */
  public byte[] bytesOf(int row) {
    return Arrays.copyOfRange(bytes, starts[row], starts[row + 1]);
  }

  /** All rows, with {@code separator} between them. The caller must not change the array. */
  public byte[] joined(byte[] separator) {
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
    return rows.rowCount();
  }

  @Override
  public long sizeBytes() {
    return rows.sizeBytes() + bytes.length;
  }

  @Override
  public Row row(int index) {
    return rows.row(index);
  }

  @Override
  public EncodedBlock slice(int[] indexes) {
    OutputBuffer out = new OutputBuffer();
    int[] kept = new int[indexes.length + 1];
    for (int i = 0; i < indexes.length; i++) {
      copyRow(indexes[i], out);
      kept[i + 1] = out.size();
    }
    return new EncodedBlock(rows.slice(indexes), out.toByteArray(), kept);
  }

  private void copyRow(int row, OutputBuffer out) {
    out.write(bytes, starts[row], starts[row + 1] - starts[row]);
  }
}
