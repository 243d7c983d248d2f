package dev.weir.api.sink;

import dev.weir.api.type.Row;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A block that is a list of rows. */
public record RowBlock(List<Row> rows, long sizeBytes) implements Block {
  private static final int OBJECT_BYTES = 32;

  @Override
  public int rowCount() {
    return rows.size();
  }

  @Override
  public Row row(int index) {
    return rows.get(index);
  }

  @Override
  public RowBlock slice(int[] indexes) {
    List<Row> kept = Arrays.stream(indexes).mapToObj(rows::get).toList();
    return new RowBlock(kept, estimateBytes(kept));
  }

  /** Roughly the heap that a plain value takes. */
  public static long estimateBytes(@Nullable Object value) {
    long bytes = OBJECT_BYTES;
    switch (value) {
      case String text -> bytes += OBJECT_BYTES + text.length();
      case byte[] array -> bytes += array.length;
      case Row row -> {
        for (int i = 0; i < row.size(); i++) {
          bytes += estimateBytes(row.valueAt(i));
        }
      }
      case Map<?, ?> map -> bytes += estimateBytes(map.keySet()) + estimateBytes(map.values());
      case Collection<?> elements -> {
        for (Object element : elements) {
          bytes += estimateBytes(element);
        }
      }
      case null, default -> {}
    }
    return bytes;
  }
}
