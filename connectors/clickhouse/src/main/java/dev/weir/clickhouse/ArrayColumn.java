package dev.weir.clickhouse;

import dev.weir.api.sink.Write;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code Array}: each row's end offset, and then the elements of all rows as one column. */
final class ArrayColumn implements ColumnBuilder, Write.Elements {
  private final ColumnBuffer ends;
  private final ColumnBuilder elements;
  private int elementCount;

  ArrayColumn(ColumnBuffer ends, ColumnBuilder elements) {
    this.ends = ends;
    this.elements = elements;
  }

  @Override
  public Write element() {
    return elements.writer();
  }

  @Override
  public void end(int size) {
    elementCount += size;
    ends.putInteger(elementCount, Long.BYTES);
  }

  @Override
  public void writeBlank() {
    end(0);
  }

  @Override
  public void truncate(int count) {
    ends.truncate(count * Long.BYTES);
    elementCount = startOf(ends.view(), count);
    elements.truncate(elementCount);
  }

  @Override
  public ColumnData seal() {
    elementCount = 0;
    return dataOf(ends.seal(), elements.seal());
  }

  static ColumnData dataOf(Chunk ends, ColumnData elements) {
    return new ColumnData(
        0,
        List.of(ends),
        List.of(elements),
        row -> elementsOf(ends, row).<@Nullable Object>mapToObj(elements::get).toList(),
        rows -> select(ends, elements, rows));
  }

  private static ColumnData select(Chunk ends, ColumnData elements, int[] rows) {
    ColumnBuffer keptEnds = new ColumnBuffer();
    long end = 0;
    for (int row : rows) {
      end += startOf(ends, row + 1) - startOf(ends, row);
      keptEnds.putInteger(end, Long.BYTES);
    }
    int[] keptElements = Arrays.stream(rows).flatMap(row -> elementsOf(ends, row)).toArray();
    return dataOf(keptEnds.seal(), elements.select(keptElements));
  }

  private static IntStream elementsOf(Chunk ends, int row) {
    return IntStream.range(startOf(ends, row), startOf(ends, row + 1));
  }

  private static int startOf(Chunk ends, int row) {
    return row == 0 ? 0 : (int) ends.signedAt((row - 1) * Long.BYTES, Long.BYTES);
  }
}
