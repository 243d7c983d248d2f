package dev.weir.json;

import dev.weir.api.type.FieldNames;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gives objects with the same keys the same {@link FieldNames}. It is emptied when it is full, so
 * input whose keys are data cannot make it grow.
 */
final class NameCache {
  private static final int SLOTS = 1024;
  private static final int MAX_BYTES = 1 << 20;

  private record Entry(String[] keys, FieldNames names) {}

  // Open addressing, at most half full.
  private final @Nullable Entry[] entries = new Entry[SLOTS];
  private int count;
  private long bytes;

  /** The names {@code keys[from..to)}. A repeated key is a record error. */
  FieldNames namesOf(String[] keys, int from, int to) {
    if (count == SLOTS / 2 || bytes > MAX_BYTES) {
      Arrays.fill(entries, null);
      count = 0;
      bytes = 0;
    }
    for (int slot = hash(keys, from, to); ; slot++) {
      Entry entry = entries[slot & (SLOTS - 1)];
      if (entry == null) {
        return add(slot & (SLOTS - 1), Arrays.copyOfRange(keys, from, to));
      }
      if (Arrays.equals(entry.keys, 0, entry.keys.length, keys, from, to)) {
        return entry.names;
      }
    }
  }

  private static int hash(String[] keys, int from, int to) {
    int hash = 0;
    for (int i = from; i < to; i++) {
      hash = 31 * hash + keys[i].hashCode();
    }
    return (hash * 0x9E3779B9) >>> 16;
  }

  private FieldNames add(int slot, String[] keys) {
    FieldNames names;
    try {
      names = FieldNames.of(Arrays.asList(keys));
    } catch (IllegalArgumentException _) {
      throw JsonFailures.duplicateKey();
    }
    entries[slot] = new Entry(keys, names);
    count++;
    bytes += names.weight();
    return names;
  }
}
