package dev.weir.engine.output;

import dev.weir.api.error.WeirException;
import dev.weir.engine.chain.Halt;
import dev.weir.engine.chain.Receipt;
import dev.weir.engine.checkpoint.Ticket;
import java.util.ArrayDeque;
import java.util.Deque;

/** Records that wait, in the middle of the chain, for what becomes of earlier ones. */
final class Postponed {
  private final Deque<Entry> entries = new ArrayDeque<>();

  private record Entry(Origin origin, Receipt awaited, Runnable rest) {}

  void add(Origin origin, Receipt awaited, Runnable rest) {
    origin.ticket().holdPostponed();
    entries.addLast(new Entry(origin, awaited, rest));
  }

  /** Sends on, in order, those whose wait is over. */
  void resume(Cursor cursor, long nowNanos) {
    for (int left = entries.size(); left > 0 && entries.getFirst().awaited.isSettled(); left--) {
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
        ticket.releasePostponed();
      }
    }
  }
}
