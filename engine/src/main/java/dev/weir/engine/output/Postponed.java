package dev.weir.engine.output;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.WeirException;
import dev.weir.engine.chain.Halt;
import dev.weir.engine.chain.Receipt;
import dev.weir.engine.checkpoint.Ticket;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Records that wait, in the middle of the chain, for what becomes of earlier ones. */
final class Postponed {
  /** Deepest first: a record may wait for one in a later stage, but never in an earlier one. */
  private final Map<Integer, Deque<Entry>> byDepth = new TreeMap<>(Comparator.reverseOrder());

  private record Entry(Origin origin, Receipt awaited, Runnable rest) {}

  void add(Origin origin, Receipt awaited, int depth, Runnable rest) {
    origin.ticket().holdPostponed();
    origin.ticket().receipt().waitAt(depth, 1);
    byDepth
        .computeIfAbsent(depth, _ -> new ArrayDeque<>())
        .addLast(new Entry(origin, awaited, rest));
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

  private static void resume(int depth, Deque<Entry> entries, Cursor cursor, long nowNanos) {
    for (int left = entries.size();
        left > 0 && entries.getFirst().awaited.isSettledAfter(depth);
        left--) {
      Entry entry = entries.removeFirst();
      Ticket ticket = entry.origin.ticket();
      int payload = entry.origin.payload();
      try {
        cursor.returnTo(entry.origin);
        entry.rest.run();
      } catch (Throwable e) {
        WeirException failure = Halt.locate(e, ticket.payload(payload));
        ticket.failAt(payload, failure, nowNanos);
        throw failure;
      } finally {
        cursor.leave();
        ticket.receipt().waitAt(depth, -1);
        ticket.releasePostponed();
      }
    }
  }
}
