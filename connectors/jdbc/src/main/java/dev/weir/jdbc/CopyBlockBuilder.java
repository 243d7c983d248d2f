package dev.weir.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.WeirException;
import dev.weir.api.sink.TruncatableBuilder;
import dev.weir.api.sink.Write;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.jdbc.CopyBlock.RowShape;
import dev.weir.toolkit.framing.ByteSearch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Builds {@link CopyBlock}s, on a worker. Its writers never throw, and are records so that the JIT
 * takes their columns as constants.
 */
final class CopyBlockBuilder implements TruncatableBuilder<CopyBlock>, Write.Fields {
  /** Roughly what a shape takes for each field. */
  private static final int SHAPE_BYTES_PER_FIELD = 64;

  private final CopyTable table;
  private final List<BinaryColumn> columns;
  private final List<Write> writers;
  private final CopyBuffer cells = new CopyBuffer();
  private int[] offsets = new int[16];
  private RowShape[] shapes = new RowShape[16];
  private int rows;
  private long deferredBytes;

  /** The shapes of this block's rows, by the columns that they lack. */
  private final Map<BitSet, RowShape> shapesByAbsent = new HashMap<>();

  private BitSet lastAbsent = new BitSet();
  private RowShape lastShape;

  // Of the row that is being written.
  private final BitSet absent = new BitSet();
  private final List<Object> deferred = new ArrayList<>();

  CopyBlockBuilder(CopyTable table, List<Field> fields) {
    this.table = table;
    this.columns = fields.stream().map(field -> table.column(field.name())).toList();
    this.writers =
        IntStream.range(0, fields.size()).mapToObj(i -> writer(fields.get(i), i)).toList();
    this.lastShape = shapeWithout(lastAbsent);
  }

  private Write writer(Field field, int index) {
    BinaryColumn column = columns.get(index);
    Write value =
        switch (column.form()) {
          case INT2, INT4, INT8 -> (Write.OfLong) number -> column.writeWhole(number, cells);
          case FLOAT4, FLOAT8 -> (Write.OfDouble) number -> column.writeFloat(number, cells);
          case TEXT, JSONB -> new TextCells(this, column);
          default -> (Write.OfObject) object -> add(column, object);
        };
    Write orNull = field.nullable() ? new NullCells(cells, value) : value;
    return field.optional() ? new AbsentCells(absent, index, orNull) : orNull;
  }

  @Override
  public Write writer() {
    return this;
  }

  @Override
  public List<Write> fields() {
    return writers;
  }

  private void add(BinaryColumn column, Object value) {
    if (!column.takesAsIs(value)) {
      defer(value);
      return;
    }
    try {
      column.write(value, cells);
    } catch (WeirException _) {
      // The write of the block meets the same error, and rejects the row.
      defer(value);
    }
  }

  private void defer(Object value) {
    cells.addNumber(CopyBlock.DEFERRED, Integer.BYTES);
    deferred.add(value);
  }

  @Override
  public void endRow() {
    if (!absent.equals(lastAbsent)) {
      lastAbsent = (BitSet) absent.clone();
      lastShape = shapesByAbsent.computeIfAbsent(lastAbsent, this::shapeWithout);
    }
    absent.clear();
    if (rows + 1 == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * offsets.length);
      shapes = Arrays.copyOf(shapes, offsets.length);
    }
    shapes[rows] = deferred.isEmpty() ? lastShape : withDeferred(lastShape);
    offsets[++rows] = cells.size;
  }

  private RowShape shapeWithout(BitSet lacking) {
    List<BinaryColumn> filled =
        IntStream.range(0, columns.size())
            .filter(column -> !lacking.get(column))
            .mapToObj(columns::get)
            .toList();
    FieldNames names = FieldNames.of(filled.stream().map(BinaryColumn::name).toList());
    return new RowShape(names, filled, List.of());
  }

  private RowShape withDeferred(RowShape shared) {
    RowShape own = new RowShape(shared.names(), shared.columns(), List.copyOf(deferred));
    deferred.clear();
    deferredBytes += own.deferredBytes();
    return own;
  }

  @Override
  public void discardRow() {
    truncate(rows);
  }

  @Override
  public void truncate(int kept) {
    while (rows > kept) {
      deferredBytes -= shapes[--rows].deferredBytes();
    }
    cells.size = offsets[rows];
    absent.clear();
    deferred.clear();
  }

  @Override
  public long sizeBytes() {
    return cells.size
        + (long) rows * CopyBlock.BYTES_PER_ROW
        + deferredBytes
        + (long) shapesByAbsent.size() * columns.size() * SHAPE_BYTES_PER_FIELD;
  }

  @Override
  public CopyBlock seal() {
    CopyBlock block =
        new CopyBlock(
            table,
            Arrays.copyOf(cells.bytes, cells.size),
            Arrays.copyOf(offsets, rows + 1),
            Arrays.copyOf(shapes, rows),
            sizeBytes());
    // The buffer is reused, unless only an earlier, larger block needed it.
    if (cells.size < cells.bytes.length / 4) {
      cells.bytes = new byte[2 * cells.size];
    }
    Arrays.fill(shapes, null);
    shapesByAbsent.clear();
    cells.size = 0;
    rows = 0;
    deferredBytes = 0;
    return block;
  }

  private record TextCells(CopyBlockBuilder builder, BinaryColumn column) implements Write.OfText {
    @Override
    public void write(Object value) {
      builder.add(column, value);
    }

    @Override
    public void write(byte[] utf8, int start, int length) {
      int end = start + length;
      if (length <= column.maxLength() && ByteSearch.find((byte) 0, utf8, start, end) == end) {
        column.writeBytes(utf8, start, length, builder.cells);
      } else {
        write(new String(utf8, start, length, UTF_8));
      }
    }
  }

  private record NullCells(CopyBuffer cells, Write value) implements Write.OrNull {
    @Override
    public void writeNull() {
      cells.addNumber(BinaryColumn.NULL, Integer.BYTES);
    }

    @Override
    public void markPresent() {}
  }

  private record AbsentCells(BitSet absent, int column, Write value) implements Write.OrAbsent {
    @Override
    public void writeAbsent() {
      absent.set(column);
    }

    @Override
    public void markPresent() {}
  }
}
