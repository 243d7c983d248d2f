package dev.weir.clickhouse;

import static java.util.Objects.requireNonNull;

import dev.weir.api.sink.TruncatableBuilder;
import dev.weir.api.sink.Write;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Collects rows column by column. To discard rows, it truncates each column to the count. */
final class NativeBlockBuilder implements TruncatableBuilder<NativeBlock>, Write.Fields {
  private final TableDefinition table;
  private final ColumnBuffers buffers = new ColumnBuffers();
  private final List<Slot> slots = new ArrayList<>();
  private int rowCount;

  NativeBlockBuilder(TableDefinition table, Type.Struct used, Map<String, TargetColumn> columns) {
    this.table = table;
    used.fields()
        .forEach(
            field ->
                slots.add(new Slot(requireNonNull(columns.get(field.name())), field.optional())));
  }

  @Override
  public Write writer() {
    return this;
  }

  @Override
  public List<Write> fields() {
    return slots.stream().map(slot -> slot.optional ? slot : slot.value()).toList();
  }

  @Override
  public void endRow() {
    rowCount++;
  }

  @Override
  public void discardRow() {
    truncate(rowCount);
  }

  @Override
  public void truncate(int rows) {
    rowCount = rows;
    for (Slot slot : slots) {
      slot.values.truncate(rowCount);
      slot.absent.truncate(Math.min(slot.absent.size(), rowCount));
    }
  }

  @Override
  public @Nullable IntConsumer repeater(int field) {
    Slot slot = slots.get(field);
    IntConsumer ofValues = slot.values.repeater();
    return ofValues == null ? null : ofValues.andThen(slot::repeatAbsence);
  }

  @Override
  public long sizeBytes() {
    return buffers.sizeBytes();
  }

  @Override
  public long estimatedBytes() {
    return buffers.estimatedBytes();
  }

  @Override
  public NativeBlock seal() {
    NativeBlock block = new NativeBlock(table, slots.stream().map(Slot::seal).toList(), rowCount);
    rowCount = 0;
    return block;
  }

  private final class Slot implements Write.OrAbsent {
    private final TargetColumn column;
    private final ColumnBuilder values;
    private final boolean optional;

    /** Marks the rows that lack the field. It stays empty, and so free, until one does. */
    private final ColumnBuffer absent = buffers.create();

    Slot(TargetColumn column, boolean optional) {
      this.column = column;
      this.values = column.type().newBuilder(buffers);
      this.optional = optional;
    }

    @Override
    public void writeAbsent() {
      markEarlierRowsPresent();
      absent.putByte(1);
      values.writeBlank();
    }

    @Override
    public void markPresent() {}

    void repeatAbsence(int times) {
      if (absent.size() == rowCount - times) {
        absent.repeatLast(1, times);
      }
    }

    private void markEarlierRowsPresent() {
      for (int row = absent.size(); row < rowCount; row++) {
        absent.putByte(0);
      }
    }

    @Override
    public Write value() {
      return values.writer();
    }

    NativeBlock.Part seal() {
      if (absent.size() > 0) {
        markEarlierRowsPresent();
      }
      return new NativeBlock.Part(column, values.seal(), absent.seal());
    }
  }
}
