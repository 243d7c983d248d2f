package dev.weir.engine.output;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.WeirException;
import dev.weir.engine.chain.Duplicate;
import dev.weir.engine.chain.Halt;
import dev.weir.engine.checkpoint.Ticket;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Records that wait, in the middle of the chain, for what becomes of earlier ones. */
final class Postponed {
  private static final int ENTRY_BYTES = 160;

  /** Deepest first: a record may wait for one in a later stage, but never in an earlier one. */
  private final Map<Integer, Deque<Entry>> byDepth = new TreeMap<>(Comparator.reverseOrder());

  private final long limitBytes;
  private long usedBytes;
  private boolean hasGrown;

  private record Entry(Origin origin, Duplicate duplicate) {
    long bytes() {
      return duplicate.bytes() + ENTRY_BYTES;
    }
  }

  Postponed(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  /** Returns false if there is no room. */
  boolean add(Origin origin, Duplicate duplicate) {
    if (usedBytes >= limitBytes) {
      return false;
    }
    Entry entry = new Entry(origin, duplicate);
    usedBytes += entry.bytes();
    hasGrown = true;
    origin.ticket().holdPostponed();
    origin.ticket().receipt().waitAt(duplicate.depth(), 1);
    byDepth.computeIfAbsent(duplicate.depth(), _ -> new ArrayDeque<>()).addLast(entry);
    return true;
  }

  /** Makes room, once the sinks have answered for every row. It runs no stage. */
  void dropDuplicates() {
    if (!hasGrown) {
      return;
    }
    hasGrown = false;
    for (Deque<Entry> entries : byDepth.values()) {
      for (int left = entries.size(); left > 0; left--) {
        Entry entry = entries.removeFirst();
        if (entry.duplicate.drop().getAsBoolean()) {
          release(entry);
        } else {
          entries.addLast(entry);
        }
      }
    }
  }

  /** Sends on, in order, those whose wait is over. */
  void resume(Cursor cursor, long nowNanos) {
    if (!byDepth.isEmpty()) {
      // A record that goes on may come to wait at a depth that is new.
      for (int depth : List.copyOf(byDepth.keySet())) {
        resume(depth, requireNonNull(byDepth.get(depth)), cursor, nowNanos);
      }
    }
  }

  private void resume(int depth, Deque<Entry> entries, Cursor cursor, long nowNanos) {
    for (int left = entries.size();
        left > 0
            && !entries.isEmpty()
            && entries.getFirst().duplicate.awaited().isSettledAfter(depth);
        left--) {
      Entry entry = entries.removeFirst();
      Ticket ticket = entry.origin.ticket();
      int payload = entry.origin.payload();
      try {
        cursor.returnTo(entry.origin);
        entry.duplicate.retry().run();
      } catch (Throwable e) {
        WeirException failure = Halt.locate(e, ticket.payload(payload));
        ticket.failAt(payload, failure, nowNanos);
        throw failure;
      } finally {
        cursor.leave();
        release(entry);
      }
    }
  }

  private void release(Entry entry) {
    usedBytes -= entry.bytes();
    entry.origin.ticket().receipt().waitAt(entry.duplicate.depth(), -1);
    entry.origin.ticket().releasePostponed();
  }
}
