package dev.weir.replay.store;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/**
 * In error files, only the first failure of a payload stores its original. This finds that entry
 * for the failures that follow it.
 */
final class RecentOriginals {
  /** Only other workers' records lie between those that share an original. */
  private static final int CAPACITY = 4_096;

  private final SequencedMap<String, Integer> byPayload = new LinkedHashMap<>();

  /** Most originals are never shared, so they enter the map only when a record lacks its own. */
  private final Deque<Holder> unmapped = new ArrayDeque<>();

  private record Holder(String payloadId, int entry) {}

  /** The entry that stores this one's original: itself, an earlier one, or none. */
  int holderOf(int entry, IndexedFields fields) {
    if (fields.hasOriginal()) {
      if (unmapped.size() == CAPACITY) {
        unmapped.removeFirst();
      }
      unmapped.addLast(new Holder(fields.payloadId(), entry));
      return entry;
    }
    for (Holder holder; (holder = unmapped.pollFirst()) != null; ) {
      byPayload.putLast(holder.payloadId, holder.entry);
      if (byPayload.size() > CAPACITY) {
        byPayload.pollFirstEntry();
      }
    }
    return byPayload.getOrDefault(fields.payloadId(), ErrorIndex.NONE);
  }
}
