package dev.weir.api.sink.encoded;

import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.RowBlock;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.Write;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.Arrays;

/** The table of a sink that takes bytes. Workers encode each row with a format as it comes. */
public record EncodedTable(RowFormat.Encoding encoding) implements Table<EncodedBlock> {
  @Override
  public Type.Struct struct() {
    return encoding.struct();
  }

  @Override
  public BlockBuilder<EncodedBlock> newBuilder(Type.Struct used) {
    return new Builder(encoding);
  }

  private static final class Builder implements BlockBuilder<EncodedBlock>, Write.OfObject {
    private final OutputBuffer out = new OutputBuffer();
    private final RowFormat.Encoder encoder;
    private Row[] rows = new Row[64];

    /** Where each complete row starts, and then where the next one does. */
    private int[] starts = new int[rows.length + 1];

    private int count;
    private long rowsBytes;

    Builder(RowFormat.Encoding encoding) {
      this.encoder = encoding.newEncoder(out);
    }

    @Override
    public Write writer() {
      return this;
    }

    @Override
    public void write(Object row) {
      if (count == rows.length) {
        rows = Arrays.copyOf(rows, count * 2);
        starts = Arrays.copyOf(starts, rows.length + 1);
      }
      rows[count] = (Row) row;
      encoder.encode(rows[count]);
    }

    @Override
    public void endRow() {
      rowsBytes += RowBlock.estimateBytes(rows[count]);
      starts[++count] = out.size();
    }

    @Override
    public void discardRow() {
      out.truncate(starts[count]);
    }

    @Override
    public long sizeBytes() {
      return rowsBytes + starts[count];
    }

    @Override
    public EncodedBlock seal() {
      RowBlock plain = new RowBlock(Arrays.asList(Arrays.copyOf(rows, count)), rowsBytes);
      int[] bounds = Arrays.copyOf(starts, count + 1);
      EncodedBlock block = new EncodedBlock(plain, out.toByteArray(), bounds);
      rows = new Row[rows.length];
      out.truncate(0);
      count = 0;
      rowsBytes = 0;
      return block;
    }
  }
}
