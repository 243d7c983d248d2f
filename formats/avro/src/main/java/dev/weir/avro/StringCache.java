package dev.weir.avro;

import org.jspecify.annotations.Nullable;

/**
 * Reads one field's strings, and gives the same {@code String} for the same bytes. That saves the
 * decoding and the allocation here, and lets later stages remember work by identity.
 *
 * <p>A string's key is its first 16 encoded bytes, length included, as two words. For a short
 * string that is all of it, so a hit is two loads, a hash and two comparisons. For a longer one the
 * second word is a hash of the rest, and the bytes are compared too. Slots are chained, so strings
 * never push each other out.
 */
final class StringCache {
  static final int MAX_STRINGS = 4_096;
  static final int MAX_LENGTH = 255;

  /**
   * The hit rate is checked after this many misses, which is more than it takes to fill the cache.
   */
  static final int MISSES_PER_REVIEW = 2 * MAX_STRINGS;

  static final int READS_PER_PAUSE = 128 * MISSES_PER_REVIEW;

  private static final int MAX_SHORT_LENGTH = 15;
  private static final int LENGTH_PER_UNIT = 64;
  private static final int MAX_CHAIN = 8;
  private static final int SLOTS_PER_STRING = 8;
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  /** Not whole bytes, so that digits in the two words do not cancel out. */
  private static final int HIGH_ROTATION = 28;

  /**
   * The encoded length of a short string, which is twice its length, has none of these bits set.
   */
  private static final int NOT_SHORT = 0xE1;

  /** Masks of a short string's two words, at the index of its encoded length and the next. */
  private static final long[] KEY_MASKS = keyMasks();

  private static final byte[] ALL_IN_KEY = {};

  private final StringCaches budget;
  private @Nullable Entry[] slots = new Entry[SLOTS_PER_STRING];
  private int size;
  private int reserved;
  private long hits;
  private int misses;
  private int pausedReads;

  private record Entry(long low, long high, String text, byte[] bytes, @Nullable Entry next) {}

  StringCache(StringCaches budget) {
    this.budget = budget;
  }

  String read(AvroCursor in) {
    if (in.remaining() > MAX_SHORT_LENGTH) {
      int at = in.position();
      long first = in.wordAt(at);
      if ((first & NOT_SHORT) == 0) {
        int encodedLength = (int) first & (2 * MAX_SHORT_LENGTH);
        long low = first & KEY_MASKS[encodedLength];
        long high = in.wordAt(at + Long.BYTES) & KEY_MASKS[encodedLength + 1];
        Entry entry = find(low, high);
        if (entry != null) {
          in.take(1 + (encodedLength >> 1));
          hits++;
          return entry.text;
        }
      }
    }
    if (pausedReads > 0) {
      pausedReads--;
      return in.readString();
    }
    return readAnyLength(in);
  }

  private @Nullable Entry find(long low, long high) {
    Entry entry = slots[slotOf(low, high)];
    while (entry != null && ((entry.low ^ low) | (entry.high ^ high)) != 0) {
      entry = entry.next;
    }
    return entry;
  }

  /** Takes the product's top bits, as only those depend on every byte of the key. */
  private int slotOf(long low, long high) {
    long hash = (low + Long.rotateLeft(high, HIGH_ROTATION)) * MULTIPLIER;
    return (int) (hash >>> Long.numberOfLeadingZeros(slots.length - 1));
  }

  private String readAnyLength(AvroCursor in) {
    int length = in.readLength();
    int start = in.take(length);
    if (length > MAX_LENGTH) {
      return miss(in.textAt(start, length));
    }
    int inLow = Math.min(length, Long.BYTES - 1);
    long low = (in.partialWordAt(start, inLow) << Byte.SIZE) | (2L * length);
    long high = fold(in, start + inLow, start + length);
    Entry entry = find(low, high);
    if (entry != null && in.matchesAt(start, entry.bytes)) {
      hits++;
      return entry.text;
    }
    String text = in.textAt(start, length);
    if (entry == null && size < MAX_STRINGS && !isCrowded(low, high) && reserve(length)) {
      add(low, high, text, length <= MAX_SHORT_LENGTH ? ALL_IN_KEY : in.copyAt(start, length));
    }
    return miss(text);
  }

  /** A long string takes as much of the budget as several short ones. */
  private boolean reserve(int length) {
    int units = 1 + length / LENGTH_PER_UNIT;
    boolean granted = budget.tryReserve(units);
    reserved += granted ? units : 0;
    return granted;
  }

  /** Up to eight bytes as they are, or a hash of more. */
  private static long fold(AvroCursor in, int start, int end) {
    long hash = 0;
    int at = start;
    for (; end - at > Long.BYTES; at += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ in.wordAt(at)) * MULTIPLIER, 29);
    }
    return hash ^ in.partialWordAt(at, end - at);
  }

  /** Limits the length of chains, so that colliding strings cannot slow down every read. */
  private boolean isCrowded(long low, long high) {
    int chain = 0;
    for (Entry entry = slots[slotOf(low, high)]; entry != null; entry = entry.next) {
      chain++;
    }
    return chain >= MAX_CHAIN;
  }

  private void add(long low, long high, String text, byte[] bytes) {
    if (++size * SLOTS_PER_STRING > slots.length) {
      @Nullable Entry[] old = slots;
      slots = new Entry[2 * old.length];
      for (Entry head : old) {
        for (Entry entry = head; entry != null; entry = entry.next) {
          link(entry.low, entry.high, entry.text, entry.bytes);
        }
      }
    }
    link(low, high, text, bytes);
  }

  private void link(long low, long high, String text, byte[] bytes) {
    int slot = slotOf(low, high);
    slots[slot] = new Entry(low, high, text, bytes, slots[slot]);
  }

  private String miss(String text) {
    if (++misses == MISSES_PER_REVIEW) {
      review();
    }
    return text;
  }

  /** Pauses a cache that mostly misses, and empties a full one so that it follows the data. */
  private void review() {
    if (hits < misses) {
      pausedReads = READS_PER_PAUSE;
    }
    if (pausedReads > 0 || size == MAX_STRINGS) {
      budget.release(reserved);
      reserved = 0;
      slots = new Entry[SLOTS_PER_STRING];
      size = 0;
    }
    hits = 0;
    misses = 0;
  }

  private static long[] keyMasks() {
    long[] masks = new long[2 * (MAX_SHORT_LENGTH + 1)];
    for (int length = 0; length <= MAX_SHORT_LENGTH; length++) {
      for (int i = 0; i <= length; i++) {
        masks[2 * length + i / Long.BYTES] |= 0xFFL << (i % Long.BYTES * Byte.SIZE);
      }
    }
    return masks;
  }
}
