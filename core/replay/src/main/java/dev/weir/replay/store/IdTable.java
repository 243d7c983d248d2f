package dev.weir.replay.store;

import dev.weir.api.error.Errors;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;

/** Maps each entry to its id, and each id to its latest entry, in compact primitive arrays. */
final class IdTable {
  static final int NONE = -1;
  private static final int DIGITS = 24;
  private static final int HIGH_DIGITS = 16;

  private long[] highs = new long[0];
  private int[] lows = new int[0];

  /** Open addressing. A slot holds an entry plus 1, or 0. */
  private int[] slots = new int[64];

  private int used;

  void grow(int capacity) {
    highs = Arrays.copyOf(highs, capacity);
    lows = Arrays.copyOf(lows, capacity);
  }

  /** Sets an entry's id, and returns that id's latest entry so far, or {@link #NONE}. */
  int setId(int entry, String id) {
    requireId(id);
    highs[entry] = high(id);
    lows[entry] = low(id);
    return slots[slotOf(highs[entry], lows[entry])] - 1;
  }

  /** Makes this entry the latest of its id. */
  void makeLatest(int entry) {
    int slot = slotOf(highs[entry], lows[entry]);
    if (slots[slot] == 0) {
      used++;
    }
    slots[slot] = entry + 1;
    if (used > slots.length / 2) {
      rehash();
    }
  }

  int find(String id) {
    return isId(id) ? slots[slotOf(high(id), low(id))] - 1 : NONE;
  }

  String id(int entry) {
    return HexFormat.of().toHexDigits(highs[entry]) + HexFormat.of().toHexDigits(lows[entry]);
  }

  /** Reinserts the entries in order and compares no ids, which avoids most cache misses. */
  private void rehash() {
    BitSet latest = new BitSet();
    for (int held : slots) {
      latest.set(held);
    }
    slots = new int[slots.length * 2];
    for (int held = latest.nextSetBit(1); held >= 0; held = latest.nextSetBit(held + 1)) {
      int slot = firstSlotOf(highs[held - 1], lows[held - 1]);
      while (slots[slot] != 0) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] = held;
    }
  }

  private int firstSlotOf(long high, int low) {
    return (int) (((high + low) * 0x9E3779B97F4A7C15L) >>> 32) & (slots.length - 1);
  }

  private int slotOf(long high, int low) {
    int mask = slots.length - 1;
    int slot = firstSlotOf(high, low);
    while (slots[slot] != 0 && (highs[slots[slot] - 1] != high || lows[slots[slot] - 1] != low)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  static void requireId(String id) {
    if (!isId(id)) {
      throw Errors.STATE_CORRUPTED.because("an error record's id is not 24 hexadecimal digits");
    }
  }

  private static boolean isId(String id) {
    boolean fits = id.length() == DIGITS;
    for (int i = 0; fits && i < DIGITS; i++) {
      fits = HexFormat.isHexDigit(id.charAt(i));
    }
    return fits;
  }

  private static long high(String id) {
    return HexFormat.fromHexDigitsToLong(id, 0, HIGH_DIGITS);
  }

  private static int low(String id) {
    return HexFormat.fromHexDigits(id, HIGH_DIGITS, DIGITS);
  }
}
