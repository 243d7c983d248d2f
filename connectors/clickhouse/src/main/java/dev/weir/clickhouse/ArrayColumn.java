package dev.weir.clickhouse;

import dev.weir.api.sink.Write;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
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
  public Data seal() {
    elementCount = 0;
    return new Data(ends.seal(), elements.seal());
  }

  private static int startOf(Chunk ends, int row) {
    return row == 0 ? 0 : (int) ends.signedAt((row - 1) * Long.BYTES, Long.BYTES);
  }

  record Data(Chunk ends, ColumnData elements) implements ColumnData {
    @Override
    public List<@Nullable Object> get(int row) {
      List<@Nullable Object> values = new ArrayList<>();
      elementsOf(row).forEach(element -> values.add(elements.get(element)));
      return Collections.unmodifiableList(values);
    }

    @Override
    public Data select(int[] rows) {
      ColumnBuffer keptEnds = new ColumnBuffer();
      long end = 0;
      for (int row : rows) {
        end += startOf(ends, row + 1) - startOf(ends, row);
        keptEnds.putInteger(end, Long.BYTES);
      }
      int[] keptElements = Arrays.stream(rows).flatMap(this::elementsOf).toArray();
      return new Data(keptEnds.seal(), elements.select(keptElements));
    }

    @Override
    public List<Chunk> ownChunks() {
      return List.of(ends);
    }

    @Override
    public List<ColumnData> children() {
      return List.of(elements);
    }

    private IntStream elementsOf(int row) {
      return IntStream.range(startOf(ends, row), startOf(ends, row + 1));
    }
  }
}
