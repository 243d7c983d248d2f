package dev.weir.engine.chain;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * For one polled batch, which record each fan-out has made its children of. A fan-out numbers its
 * children through the whole payload, so those numbers shift when an earlier record fares
 * otherwise; a path does not. Nothing is noted for a payload's first decoded record, which is
 * usually its only one.
 */
public final class Parents {
  private static final int FIRST_RESUMED = 1 << 30;
  private static final int CHILDREN_OF_RESUMED = 1 << 14;
  private static final int NOTE_BYTES = 80;

  private final Map<Key, NavigableMap<Integer, Integer>> byFirstChild = new HashMap<>(0);
  private final BitSet unreadable = new BitSet(0);
  private long notes;

  /**
   * @param depth 1 for the chain's first fan-out
   */
  private record Key(int payload, int depth) {}

  /** The payload has failed as a whole, before any record of it was found. */
  public void noteUnreadable(int payload) {
    unreadable.set(payload);
  }

  /**
   * The number after which a fan-out counts the children of a postponed record. How far it had
   * counted for that payload is no longer known, so they get a range of their own.
   */
  int resume(int payload, int depth, int parent) {
    var noted = byFirstChild.get(new Key(payload, depth));
    if (noted == null || noted.isEmpty()) {
      return parent == 0 ? 0 : FIRST_RESUMED;
    }
    return Math.max(FIRST_RESUMED, noted.lastKey() + CHILDREN_OF_RESUMED);
  }

  void note(int payload, int depth, int firstChild, int parent) {
    byFirstChild
        .computeIfAbsent(new Key(payload, depth), _ -> new TreeMap<>())
        .put(firstChild, parent);
    notes++;
  }

  /** Roughly the memory that the notes since the last {@link #trim} take. */
  long sizeBytes() {
    return notes * NOTE_BYTES;
  }

  /**
   * Keeps only the ancestors of the record in hand, once all others have been answered for.
   *
   * @param keepsAll whether some record still waits, and needs its path
   */
  void trim(int payload, boolean keepsAll) {
    notes = 0;
    if (!keepsAll) {
      byFirstChild.keySet().removeIf(key -> key.payload != payload);
      byFirstChild.values().forEach(noted -> noted.headMap(noted.lastKey()).clear());
    }
  }

  /** The path of the record with the number {@code child} after {@code depth} fan-outs. */
  public List<Integer> pathOf(int payload, int depth, int child) {
    if (unreadable.get(payload)) {
      return List.of();
    }
    Integer[] path = new Integer[depth + 1];
    int number = child;
    for (int level = depth; level > 0; level--) {
      var noted = byFirstChild.get(new Key(payload, level));
      var family = noted == null ? null : noted.floorEntry(number);
      path[level] = family == null ? number : number - family.getKey() + 1;
      number = family == null ? 0 : family.getValue();
    }
    path[0] = number;
    return List.of(path);
  }
}
