package dev.weir.replay;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/** Finds the entry whose original a record shares, among those read just before it. */
final class RecentOriginals {
  /** Records that share an original follow it closely, with at most other workers' in between. */
  private static final int CAPACITY = 4_096;

  private final SequencedMap<String, Integer> byPayload = new LinkedHashMap<>();

  /** Most originals are never shared, so they enter the map only when somebody asks. */
  private final Deque<Holder> unmapped = new ArrayDeque<>();

  private record Holder(String payloadId, int entry) {}

  /** The entry that holds the next one's original, which may be itself, or {@link Index#NONE}. */
  int holderOf(int entry, Head head) {
    if (head.hasOriginal()) {
      if (unmapped.size() == CAPACITY) {
        unmapped.removeFirst();
      }
      unmapped.addLast(new Holder(head.payloadId(), entry));
      return entry;
    }
    for (Holder holder; (holder = unmapped.pollFirst()) != null; ) {
      byPayload.putLast(holder.payloadId, holder.entry);
      if (byPayload.size() > CAPACITY) {
        byPayload.pollFirstEntry();
      }
    }
    return byPayload.getOrDefault(head.payloadId(), Index.NONE);
  }
}
