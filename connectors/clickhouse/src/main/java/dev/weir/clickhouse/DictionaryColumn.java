package dev.weir.clickhouse;

import dev.weir.api.sink.Write;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
    ColumnData texts = new StringColumn.Data(keys.seal(), StringForm.TEXT);
    ColumnData data = new Data(texts, keyCount, indexes.seal(), indexWidth, nullable);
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
    if (Data.indexWidthFor(keyCount) > indexWidth) {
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
    Chunk narrow = new Chunk(indexes.view().copyOf(0, size), size, null);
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

    @Override
    public DictionaryColumn value() {
      return value;
    }
  }

  private record Data(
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
      return new Data(keys.select(keptKeys), keptKeys.length, kept.seal(), width, nullable);
    }

    /** The marked rows hold index 0, which a nullable type reads as null. */
    @Override
    public ColumnData orNull(Chunk mask) {
      return new Data(keys, keyCount, indexes, indexWidth, true);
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
}
