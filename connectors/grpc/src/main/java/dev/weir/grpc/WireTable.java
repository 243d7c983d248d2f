package dev.weir.grpc;

import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.Write;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes any struct, and encodes it on the worker. */
record WireTable() implements Table<WireBlock> {
  @Override
  public Type.Struct struct() {
    return Type.Struct.OPEN;
  }

  @Override
  public BlockBuilder<WireBlock> newBuilder(Type.Struct used) {
    return new Builder(used);
  }

  /** Records whose fields are always the same are written field by field, and never become rows. */
  private static final class Builder implements BlockBuilder<WireBlock> {
    private final MessageBuffer out = new MessageBuffer(1 << 10);
    private final RecordWriter values = new RecordWriter(out);
    private final List<Field> fields;
    private final @Nullable FieldNames fixedNames;
    private int[] starts = new int[64];
    private int count;
    private int openRow;

    Builder(Type.Struct used) {
      fields = used.fields();
      boolean varies = used.open() || fields.stream().anyMatch(Field::optional);
      fixedNames = varies ? null : FieldNames.of(fields.stream().map(Field::name).toList());
      beginRow();
    }

    @Override
    public Write writer() {
      if (fixedNames == null) {
        return (Write.OfObject) row -> values.struct((Row) row, 0);
      }
      List<Write> writers = fields.stream().map(this::writerOf).toList();
      return (Write.Fields) () -> writers;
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
      openRow = out.begin(Batch.RECORD);
      if (fixedNames != null) {
        values.names(fixedNames, 0);
      }
    }

    private Write writerOf(Field field) {
      Write.OfObject present = value -> values.value(Wire.STRUCT_VALUE, value, 1);
      return field.nullable() ? new NullableField(values, present) : present;
    }
  }

  private record NullableField(RecordWriter values, Write value) implements Write.OrNull {
    @Override
    public void writeNull() {
      values.value(Wire.STRUCT_VALUE, null, 1);
    }

    @Override
    public void markPresent() {}
  }
}
