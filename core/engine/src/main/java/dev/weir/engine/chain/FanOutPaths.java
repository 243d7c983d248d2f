package dev.weir.engine.chain;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Records, for one polled batch, from which parent record each fan-out has made its children.
 *
 * <p>An error record stores its path: which record of the payload it stems from, and then which
 * child of its parent it is at each fan-out. A child number would not do, because a fan-out counts
 * through the whole payload, and the numbers shift if an earlier record has another outcome next
 * time. Nothing is recorded for a payload's first decoded record, which is usually its only one.
 */
public final class FanOutPaths {
  private static final int FIRST_RESUMED_CHILD = 1 << 30;
  private static final int CHILDREN_OF_RESUMED = 1 << 14;
  private static final int ENTRY_BYTES = 80;

  /** For each payload and fan-out, the number of each parent by the number of its first child. */
  private final Map<Key, NavigableMap<Integer, Integer>> parents = new HashMap<>(0);

  private final BitSet unreadable = new BitSet(0);
  private long entries;

  /**
   * @param depth 1 for the chain's first fan-out
   */
  private record Key(int payload, int depth) {}

  /** The payload has failed as a whole, before the format found a record in it. */
  public void markUnreadable(int payload) {
    unreadable.set(payload);
  }

  /**
   * The number after which a fan-out counts the children of a deferred record. The fan-out no
   * longer knows how far it had counted for that payload, so these children get a range of their
   * own.
   */
  int numberBeforeResumed(int payload, int depth, int parent) {
    var byFirstChild = parents.get(new Key(payload, depth));
    if (byFirstChild == null || byFirstChild.isEmpty()) {
      return parent == 0 ? 0 : FIRST_RESUMED_CHILD;
    }
    return Math.max(FIRST_RESUMED_CHILD, byFirstChild.lastKey() + CHILDREN_OF_RESUMED);
  }

  void add(int payload, int depth, int firstChild, int parent) {
    parents.computeIfAbsent(new Key(payload, depth), _ -> new TreeMap<>()).put(firstChild, parent);
    entries++;
  }

  /** Roughly the memory that the entries since the last {@link #trim} take. */
  long sizeBytes() {
    return entries * ENTRY_BYTES;
  }

  /**
   * Keeps only the ancestors of the current record, once the sinks have answered for all others.
   *
   * @param keepsAll true if a deferred record still needs its path
   */
  void trim(int payload, boolean keepsAll) {
    entries = 0;
    if (!keepsAll) {
      parents.keySet().removeIf(key -> key.payload != payload);
      parents.values().forEach(each -> each.headMap(each.lastKey()).clear());
    }
  }

  /** The path of the record that has the number {@code child} after {@code depth} fan-outs. */
  public List<Integer> pathOf(int payload, int depth, int child) {
    if (unreadable.get(payload)) {
      return List.of();
    }
    Integer[] path = new Integer[depth + 1];
    int number = child;
    for (int level = depth; level > 0; level--) {
      var byFirstChild = parents.get(new Key(payload, level));
      var parent = byFirstChild == null ? null : byFirstChild.floorEntry(number);
      path[level] = parent == null ? number : number - parent.getKey() + 1;
      number = parent == null ? 0 : parent.getValue();
    }
    path[0] = number;
    return List.of(path);
  }
}
