package dev.weir.clickhouse;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sealed form of a {@link DictionaryColumn}. */
record DictionaryData(
    ColumnData keys, int keyCount, Chunk indexes, int indexWidth, boolean nullable)
    implements ColumnData {
  private static final long SERIALIZATION_VERSION = 1;
  private static final long KEYS_FOLLOW = 1 << 9;

  static int indexWidthFor(int keyCount) {
    return keyCount <= 1 << 8 ? 1 : keyCount <= 1 << 16 ? 2 : 4;
  }

  @Override
  public @Nullable Object get(int row) {
    int index = indexAt(row);
    return index == 0 && nullable ? null : keys.get(index);
  }

  @Override
  public ColumnData select(int[] rows) {
    IntStream used = Arrays.stream(rows).map(this::indexAt);
    int[] keptKeys = IntStream.concat(IntStream.of(0), used).sorted().distinct().toArray();
    int width = indexWidthFor(keptKeys.length);
    ColumnBuffer kept = new ColumnBuffer();
    for (int row : rows) {
      kept.putInteger(Arrays.binarySearch(keptKeys, indexAt(row)), width);
    }
    return new DictionaryData(keys.select(keptKeys), keptKeys.length, kept.seal(), width, nullable);
  }

  /** The marked rows hold index 0, which a nullable type reads as null. */
  @Override
  public ColumnData orNull(Chunk mask) {
    return new DictionaryData(keys, keyCount, indexes, indexWidth, true);
  }

  @Override
  public void writePrefix(OutputStream out) throws IOException {
    ColumnData.writeLong(out, SERIALIZATION_VERSION);
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    // Inside arrays that are all empty, the server expects nothing at all.
    if (indexes.size() > 0) {
      ColumnData.writeLong(out, KEYS_FOLLOW | Integer.numberOfTrailingZeros(indexWidth));
      ColumnData.writeLong(out, keyCount);
      keys.writeTo(out);
      ColumnData.writeLong(out, indexes.size() / indexWidth);
      indexes.writeTo(out);
    }
  }

  @Override
  public Stream<Chunk> chunks() {
    return Stream.concat(keys.chunks(), Stream.of(indexes));
  }

  private int indexAt(int row) {
    return (int) indexes.unsignedAt(row * indexWidth, indexWidth);
  }
}
