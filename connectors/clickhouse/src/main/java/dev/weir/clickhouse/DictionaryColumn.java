package dev.weir.clickhouse;

import dev.weir.api.sink.Write;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code LowCardinality(String)}: a block's distinct texts, and for each row an index into them.
 * Index 0 is the blank value, which is null if the column is nullable.
 *
 * <p>The server accepts duplicates in a dictionary. So a text that is not found within a few probes
 * is added again, which bounds the lookup's time and memory for any input.
 */
final class DictionaryColumn implements ColumnBuilder, Write.OfObject {
  private static final int MIN_SLOTS = 256;
  private static final int MAX_SLOTS = 1 << 16;
  private static final int SLOTS_PER_KEY = 4;
  private static final int MAX_PROBES = 8;
  private static final int GOLDEN_RATIO = 0x9E3779B9;
  private static final long SERIALIZATION_VERSION = 1;
  private static final long KEYS_FOLLOW = 1 << 9;

  private final ColumnBuffer keys;
  private final ColumnBuffer indexes;
  private final boolean nullable;
  private @Nullable String[] slotTexts = new String[MIN_SLOTS];
  private int[] slotIndexes = new int[MIN_SLOTS];
  private int keyCount;
  private int indexWidth;

  DictionaryColumn(ColumnBuffers buffers, boolean nullable) {
    this.keys = buffers.create();
    this.indexes = buffers.create();
    this.nullable = nullable;
    reset();
  }

  @Override
  public Write writer() {
    return nullable ? new OrNull(this) : this;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Decoders reuse instances of repeated strings.
  public void write(Object value) {
    String text = (String) value;
    int slot = firstSlot(text);
    int index = slotTexts[slot] == text ? slotIndexes[slot] : findOrAdd(text, slot);
    indexes.putInteger(index, indexWidth);
  }

  @Override
  public void writeBlank() {
    indexes.putInteger(0, indexWidth);
  }

  @Override
  public void truncate(int count) {
    indexes.truncate(count * indexWidth);
    if (count == 0 && keyCount > 1) {
      // If every row is discarded the block is never sealed, and its dictionary would keep growing.
      reset();
    }
  }

  @Override
  public ColumnData seal() {
    ColumnData texts = StringColumn.dataOf(keys.seal(), StringForm.TEXT);
    ColumnData data = dataOf(texts, keyCount, indexes.seal(), nullable);
    reset();
    return data;
  }

  private void reset() {
    Arrays.fill(slotTexts, null);
    keys.truncate(0);
    keys.putVarint(0);
    keyCount = 1;
    indexWidth = 1;
  }

  private int firstSlot(String text) {
    return (text.hashCode() * GOLDEN_RATIO) >>> Integer.numberOfLeadingZeros(slotTexts.length - 1);
  }

  private int findOrAdd(String text, int firstSlot) {
    int slot = probe(text, firstSlot);
    if (slot >= 0 && slotTexts[slot] != null) {
      return slotIndexes[slot];
    }
    return add(text, slot);
  }

  /** The slot that holds this text, or else a free one, or else -1. */
  private int probe(String text, int firstSlot) {
    for (int i = 0; i < MAX_PROBES; i++) {
      int slot = (firstSlot + i) & (slotTexts.length - 1);
      String held = slotTexts[slot];
      if (held == null || (held.hashCode() == text.hashCode() && held.equals(text))) {
        return slot;
      }
    }
    return -1;
  }

  private int add(String text, int slot) {
    keys.putString(text);
    int index = keyCount++;
    if (index < MAX_SLOTS / SLOTS_PER_KEY) {
      remember(text, index, slot);
      if (keyCount * SLOTS_PER_KEY > slotTexts.length) {
        doubleSlots();
      }
    }
    if (indexWidthFor(keyCount) > indexWidth) {
      doubleIndexWidth();
    }
    return index;
  }

  private void remember(String text, int index, int slot) {
    if (slot >= 0) {
      slotTexts[slot] = text;
      slotIndexes[slot] = index;
    }
  }

  private void doubleSlots() {
    @Nullable String[] oldTexts = slotTexts;
    int[] oldIndexes = slotIndexes;
    slotTexts = new String[oldTexts.length * 2];
    slotIndexes = new int[oldTexts.length * 2];
    for (int i = 0; i < oldTexts.length; i++) {
      String text = oldTexts[i];
      if (text != null) {
        remember(text, oldIndexes[i], probe(text, firstSlot(text)));
      }
    }
  }

  private void doubleIndexWidth() {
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
