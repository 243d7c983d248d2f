package dev.weir.clickhouse;

import dev.weir.toolkit.framing.Encodings;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct texts of a block, and collects them as a {@code String} column. Index 0 is
 * the blank value, which no lookup returns.
 *
 * <p>The server accepts duplicates in a dictionary. So a text that is not found within a few probes
 * is added again, which bounds the lookup's time and memory for any input.
 *
 * <p>A slot of the hash table has a key of two words, and then the text's index and offset. A short
 * text's key is its bytes and its length. A long text's key is its hash and its length, and its
 * bytes are compared where they are stored.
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

  // The words of a slot.
  private static final int SECOND = 1;
  private static final int INDEX = 2;
  private static final int OFFSET = 3;
  private static final int SLOT_WORDS = 4;

  /** For each length of a short text, the bits of its two words. */
  private static final long[] MASKS =
      IntStream.rangeClosed(0, MAX_SHORT_BYTES)
          .flatMap(length -> IntStream.of(length, Math.max(length - Long.BYTES, 0)))
          .mapToLong(bytes -> bytes >= Long.BYTES ? -1 : (1L << (bytes * Byte.SIZE)) - 1)
          .toArray();

  private final ColumnBuffer texts;
  private final IntConsumer onAdd;
  private long[] table = new long[MIN_SLOTS * SLOT_WORDS];
  private int unusedHashBits = Long.numberOfLeadingZeros(MIN_SLOTS - 1);
  private int size;

  // A cache in front of the table, which spares a repeated string its encoding.
  private @Nullable String[] cachedStrings = new String[MIN_SLOTS];
  private int[] cachedIndexes = new int[MIN_SLOTS];

  /** Calls {@code onAdd} with the new size whenever a lookup adds a text. */
  TextDictionary(ColumnBuffer texts, IntConsumer onAdd) {
    this.texts = texts;
    this.onAdd = onAdd;
    clear();
  }

  int size() {
    return size;
  }

  int indexOf(String text) {
    int slot = slotNumber(text.hashCode());
    return text.equals(cachedStrings[slot]) ? cachedIndexes[slot] : encodeAndCache(text);
  }

  int indexOf(byte[] utf8, int start, int length) {
    if (length > MAX_SHORT_BYTES || start > utf8.length - 2 * Long.BYTES) {
      return indexOfLongOrLast(utf8, start, length);
    }
    // The masking and the order of the reads let the JIT drop bounds checks.
    int masks = 2 * (length & MAX_SHORT_BYTES);
    long second = (wordAt(utf8, start + Long.BYTES) & MASKS[masks + 1]) | ((long) ~length << 56);
    long first = wordAt(utf8, start) & MASKS[masks];
    long[] slots = table;
    int slot = slotOf(first, second);
    int index = (int) slots[slot + INDEX];
    return slots[slot] == first && slots[slot + SECOND] == second
        ? index
        : findOrAdd(first, second, utf8, start, length);
  }

  /** Returns the texts so far, and empties the dictionary. */
  Chunk seal() {
    Chunk sealed = texts.seal();
    clear();
    return sealed;
  }

  void clear() {
    Arrays.fill(table, 0);
    Arrays.fill(cachedStrings, null);
    texts.truncate(0);
    texts.putVarint(0);
    size = 1;
  }

  /** Looks up a long text, or a short one that is too near its array's end to read two words. */
  private int indexOfLongOrLast(byte[] utf8, int start, int length) {
    return length > MAX_SHORT_BYTES
        ? findOrAdd(hash(utf8, start, length), length, utf8, start, length)
        : indexOf(Arrays.copyOfRange(utf8, start, start + 2 * Long.BYTES), 0, length);
  }

  private int encodeAndCache(String text) {
    byte[] utf8 = Encodings.encode(text);
    int index = indexOf(utf8, 0, utf8.length);
    int slot = slotNumber(text.hashCode());
    cachedStrings[slot] = text;
    cachedIndexes[slot] = index;
    return index;
  }

  private int findOrAdd(long first, long second, byte[] utf8, int start, int length) {
    int slot = probe(first, second);
    boolean isFound =
        slot >= 0
            && table[slot + INDEX] != 0
            && (length <= MAX_SHORT_BYTES
                || texts.holds((int) table[slot + OFFSET], utf8, start, length));
    if (isFound) {
      return (int) table[slot + INDEX];
    }
    texts.putString(utf8, start, length);
    return add(slot, first, second, texts.size() - length);
  }

  private int add(int slot, long first, long second, int offset) {
    int index = size++;
    if (slot >= 0 && index < MAX_SLOTS / SLOTS_PER_TEXT) {
      table[slot] = first;
      table[slot + SECOND] = second;
      table[slot + INDEX] = index;
      table[slot + OFFSET] = offset;
      if (size * SLOTS_PER_TEXT > table.length / SLOT_WORDS) {
        doubleSlots();
      }
    }
    onAdd.accept(size);
    return index;
  }

  /** The position of the slot that has this key, or else of a free one, or else -1. */
  private int probe(long first, long second) {
    int slot = slotOf(first, second);
    for (int i = 0; i < MAX_PROBES; i++) {
      if (table[slot + INDEX] == 0 || (table[slot] == first && table[slot + SECOND] == second)) {
        return slot;
      }
      slot = (slot + SLOT_WORDS) & (table.length - 1);
    }
    return -1;
  }

  private void doubleSlots() {
    long[] old = table;
    table = new long[2 * old.length];
    unusedHashBits--;
    cachedStrings = new String[table.length / SLOT_WORDS];
    cachedIndexes = new int[cachedStrings.length];
    for (int from = 0; from < old.length; from += SLOT_WORDS) {
      int to = old[from + INDEX] == 0 ? -1 : probe(old[from], old[from + SECOND]);
      if (to >= 0) {
        System.arraycopy(old, from, table, to, SLOT_WORDS);
      }
    }
  }

  private int slotOf(long first, long second) {
    return slotNumber(first ^ Long.rotateLeft(second, 3)) * SLOT_WORDS;
  }

  private int slotNumber(long hash) {
    return (int) ((hash * GOLDEN_RATIO) >>> unusedHashBits);
  }

  /** Hashes eight bytes or more. The last word may overlap the one before it. */
  private static long hash(byte[] utf8, int start, int length) {
    int last = start + length - Long.BYTES;
    long hash = wordAt(utf8, last);
    for (int at = start; at < last; at += Long.BYTES) {
      hash = Long.rotateLeft(hash, 29) ^ (wordAt(utf8, at) * GOLDEN_RATIO);
    }
    return hash;
  }

  private static long wordAt(byte[] bytes, int at) {
    return (long) LONGS.get(bytes, at);
  }
}
