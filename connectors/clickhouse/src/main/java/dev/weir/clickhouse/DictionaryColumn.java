package dev.weir.clickhouse;

import dev.weir.api.sink.Write;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * {@code LowCardinality(String)}: a block's distinct texts, and for each row an index into them.
 * Index 0 is the blank value, which is null if the column is nullable.
 */
final class DictionaryColumn implements ColumnBuilder, Write.OfText {
  private static final long SERIALIZATION_VERSION = 1;
  private static final long KEYS_FOLLOW = 1 << 9;

  private final TextDictionary keys;
  private final ColumnBuffer indexes;
  private final boolean nullable;
  private int indexWidth = 1;

  DictionaryColumn(ColumnBuffers buffers, boolean nullable) {
    this.keys = new TextDictionary(buffers.create(), this::widenIndexes);
    this.indexes = buffers.create();
    this.nullable = nullable;
  }

  @Override
  public Write writer() {
    return nullable ? new OrNull(this) : this;
  }

  @Override
  public void write(Object value) {
    putIndex(keys.indexOf((String) value));
  }

  @Override
  public void write(byte[] utf8, int start, int length) {
    putIndex(keys.indexOf(utf8, start, length));
  }

  @Override
  public IntConsumer repeater() {
    return times -> indexes.repeatLast(indexWidth, times);
  }

  @Override
  public void writeBlank() {
    putIndex(0);
  }

  @Override
  public void truncate(int count) {
    indexes.truncate(count * indexWidth);
    if (count == 0 && keys.size() > 1) {
      // If every row is discarded the block is never sealed, and its dictionary would keep growing.
      keys.clear();
      indexWidth = 1;
    }
  }

  @Override
  public ColumnData seal() {
    int keyCount = keys.size();
    indexWidth = 1;
    return dataOf(
        StringColumn.dataOf(keys.seal(), StringForm.TEXT), keyCount, indexes.seal(), nullable);
  }

  private void putIndex(int index) {
    indexes.putInteger(index, indexWidth);
  }

  private void widenIndexes(int keyCount) {
    if (indexWidthFor(keyCount) == indexWidth) {
      return;
    }
    int size = indexes.size();
    Chunk narrow = Chunk.of(indexes.view().copyOf(0, size));
    indexes.truncate(0);
    for (int offset = 0; offset < size; offset += indexWidth) {
      indexes.putInteger(narrow.unsignedAt(offset, indexWidth), indexWidth * 2);
    }
    indexWidth *= 2;
  }

  private record OrNull(DictionaryColumn value) implements Write.OrNull {
    @Override
    public void writeNull() {
      value.writeBlank();
    }

    @Override
    public void markPresent() {}
  }

  private static int indexWidthFor(int keyCount) {
    return keyCount <= 1 << 8 ? 1 : keyCount <= 1 << 16 ? 2 : 4;
  }

  private static ColumnData dataOf(ColumnData texts, int count, Chunk indexes, boolean nullable) {
    int width = indexWidthFor(count);
    IntUnaryOperator indexOf = row -> (int) indexes.unsignedAt(row * width, width);
    List<Chunk> chunks =
        List.of(
            Chunk.ofLong(KEYS_FOLLOW | Integer.numberOfTrailingZeros(width)),
            Chunk.ofLong(count),
            texts.chunks().getFirst(),
            Chunk.ofLong(indexes.size() / width),
            indexes);
    return new ColumnData(
        SERIALIZATION_VERSION,
        // Inside arrays that are all empty, the server expects nothing at all.
        indexes.size() == 0 ? List.of() : chunks,
        List.of(),
        row -> nullable && indexOf.applyAsInt(row) == 0 ? null : texts.get(indexOf.applyAsInt(row)),
        rows -> select(texts, Arrays.stream(rows).map(indexOf).toArray(), nullable));
  }

  /** The data of rows with these indexes. Its dictionary has only the texts that they use. */
  private static ColumnData select(ColumnData texts, int[] used, boolean nullable) {
    int[] keptKeys =
        IntStream.concat(IntStream.of(0), Arrays.stream(used)).sorted().distinct().toArray();
    ColumnBuffer kept = new ColumnBuffer();
    for (int index : used) {
      kept.putInteger(Arrays.binarySearch(keptKeys, index), indexWidthFor(keptKeys.length));
    }
    return dataOf(texts.select(keptKeys), keptKeys.length, kept.seal(), nullable);
  }
}
