package dev.weir.clickhouse;

import dev.weir.toolkit.framing.Encodings;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct texts of a block, and collects them as a {@code String} column. Index 0 is
 * the blank value, which no lookup returns.
 *
 * <p>The server accepts duplicates in a dictionary. So a text that is not found within a few probes
 * is added again, which bounds the lookup's time and memory for any input.
 *
 * <p>A slot of the hash table has two words. Those of a short text are its bytes and its length.
 * Those of a long text are its hash and its length, and the bytes are compared where they are
 * stored.
 */
final class TextDictionary {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int MIN_SLOTS = 256;
  private static final int MAX_SLOTS = 1 << 16;
  private static final int SLOTS_PER_TEXT = 4;
  private static final int MAX_PROBES = 8;
  private static final int MAX_SHORT_BYTES = 15;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final ColumnBuffer texts;
  private int size;

  private long[] words = new long[2 * MIN_SLOTS];
  private int[] indexes = new int[MIN_SLOTS];
  private int[] offsets = new int[MIN_SLOTS];

  // A cache in front of the table, which spares a repeated string its encoding.
  private @Nullable String[] cachedStrings = new String[MIN_SLOTS];
  private int[] cachedIndexes = new int[MIN_SLOTS];

  TextDictionary(ColumnBuffer texts) {
    this.texts = texts;
    clear();
  }

  int size() {
    return size;
  }

  int indexOf(String text) {
    int hash = text.hashCode();
    int slot = slotOf(hash, cachedStrings.length);
    return text.equals(cachedStrings[slot]) ? cachedIndexes[slot] : encodeAndCache(text);
  }

  int indexOf(byte[] utf8, int start, int length) {
    if (length > MAX_SHORT_BYTES) {
      return find(hash(utf8, start, length), -length, utf8, start, length);
    }
    if (start > utf8.length - 2 * Long.BYTES) {
      return indexOf(Arrays.copyOfRange(utf8, start, start + 2 * Long.BYTES), 0, length);
    }
    long mask = (1L << length * Byte.SIZE) - 1;
    long hasSecondWord = -(length >> 3);
    long first = wordAt(utf8, start) & (mask | hasSecondWord);
    long second = (wordAt(utf8, start + Long.BYTES) & mask & hasSecondWord) | (length + 1L) << 56;
    int slot = slotOf(first, second);
    return words[2 * slot] == first && words[2 * slot + 1] == second
        ? indexes[slot]
        : find(first, second, utf8, start, length);
  }

  /** Returns the texts so far, and empties the dictionary. */
  Chunk seal() {
    Chunk sealed = texts.seal();
    clear();
    return sealed;
  }

  void clear() {
    Arrays.fill(words, 0);
    Arrays.fill(indexes, 0);
    Arrays.fill(cachedStrings, null);
    texts.truncate(0);
    texts.putVarint(0);
    size = 1;
  }

  private int encodeAndCache(String text) {
    byte[] utf8 = Encodings.encode(text);
    int index = indexOf(utf8, 0, utf8.length);
    int slot = slotOf(text.hashCode(), cachedStrings.length);
    cachedStrings[slot] = text;
    cachedIndexes[slot] = index;
    return index;
  }

  private int find(long first, long second, byte[] utf8, int start, int length) {
    int slot = probe(first, second);
    if (slot >= 0
        && indexes[slot] != 0
        && (length <= MAX_SHORT_BYTES || texts.holds(offsets[slot], utf8, start, length))) {
      return indexes[slot];
    }
    texts.putString(utf8, start, length);
    int index = size++;
    if (index < MAX_SLOTS / SLOTS_PER_TEXT) {
      fill(slot, first, second, index, texts.size() - length);
      if (size * SLOTS_PER_TEXT > indexes.length) {
        doubleSlots();
      }
    }
    return index;
  }

  /** The slot that holds these words, or else a free one, or else -1. */
  private int probe(long first, long second) {
    int home = slotOf(first, second);
    for (int i = 0; i < MAX_PROBES; i++) {
      int slot = (home + i) & (indexes.length - 1);
      if (indexes[slot] == 0 || (words[2 * slot] == first && words[2 * slot + 1] == second)) {
        return slot;
      }
    }
    return -1;
  }

  private void fill(int slot, long first, long second, int index, int offset) {
    if (slot >= 0) {
      words[2 * slot] = first;
      words[2 * slot + 1] = second;
      indexes[slot] = index;
      offsets[slot] = offset;
    }
  }

  private void doubleSlots() {
    long[] oldWords = words;
    int[] oldIndexes = indexes;
    int[] oldOffsets = offsets;
    int slots = 2 * oldIndexes.length;
    words = new long[2 * slots];
    indexes = new int[slots];
    offsets = new int[slots];
    cachedStrings = new String[slots];
    cachedIndexes = new int[slots];
    for (int i = 0; i < oldIndexes.length; i++) {
      if (oldIndexes[i] != 0) {
        long first = oldWords[2 * i];
        long second = oldWords[2 * i + 1];
        fill(probe(first, second), first, second, oldIndexes[i], oldOffsets[i]);
      }
    }
  }

  private int slotOf(long first, long second) {
    return slotOf(first + second * 31, indexes.length);
  }

  private static int slotOf(long hash, int slots) {
    return (int) (hash * GOLDEN_RATIO >>> Long.numberOfLeadingZeros(slots - 1));
  }

  /** Hashes eight bytes or more. The last word may overlap the one before it. */
  private static long hash(byte[] utf8, int start, int length) {
    int last = start + length - Long.BYTES;
    long hash = wordAt(utf8, last);
    for (int at = start; at < last; at += Long.BYTES) {
      hash = Long.rotateLeft(hash * GOLDEN_RATIO, 29) ^ wordAt(utf8, at);
    }
    return hash;
  }

  private static long wordAt(byte[] bytes, int at) {
    return (long) LONGS.get(bytes, at);
  }
}
