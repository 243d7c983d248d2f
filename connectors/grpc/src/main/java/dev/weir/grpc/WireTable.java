package dev.weir.grpc;

import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.Write;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.Arrays;

/** Takes any struct, and encodes it on the worker. */
record WireTable() implements Table<WireBlock> {
  @Override
  public Type.Struct struct() {
    return Type.Struct.OPEN;
  }

  @Override
  public BlockBuilder<WireBlock> newBuilder(Type.Struct used) {
    return new Builder();
  }

  /**
   * Takes whole rows. The writer switches on each value's class anyway, so generating code for a
   * record's fields would save little.
   */
  private static final class Builder implements BlockBuilder<WireBlock>, Write.OfObject {
    private final MessageBuffer out = new MessageBuffer(1 << 10);
    private final RecordWriter values = new RecordWriter(out);
    private int[] starts = new int[64];
    private int count;
    private int openRow;

    Builder() {
      beginRow();
    }

    @Override
    public Write writer() {
      return this;
    }

    @Override
    public void write(Object row) {
      values.struct((Row) row, 0);
    }

    @Override
    public void endRow() {
      out.end(openRow);
      if (++count == starts.length) {
        starts = Arrays.copyOf(starts, 2 * count);
      }
      starts[count] = out.size();
      beginRow();
    }

    @Override
    public void discardRow() {
      beginRow();
    }

    @Override
    public long sizeBytes() {
      return starts[count];
    }

    @Override
    public WireBlock seal() {
      out.truncate(starts[count]);
      WireBlock block = new WireBlock(out.toByteArray(), Arrays.copyOf(starts, count + 1));
      count = 0;
      beginRow();
      return block;
    }

    private void beginRow() {
      out.truncate(starts[count]);
      openRow = out.begin(BatchMessage.RECORD);
    }
  }
}
