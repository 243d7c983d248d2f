package dev.weir.engine.worker;

import static java.util.Objects.requireNonNull;

import dev.weir.api.source.Change;
import dev.weir.api.source.Payload;
import dev.weir.engine.chain.RunningChain;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.output.ChangeRouter;
import dev.weir.engine.output.Cursor;

/** Feeds a change stream: rows go to the chain, and removals without one straight to the sinks. */
record ChangeFeed<I>(RecordFeed<I> rows, ChangeRouter router, Cursor cursor) {
  /** As {@link RecordFeed#push}. */
  boolean push(Ticket ticket, int index, RunningChain<I> chain, long nowNanos) {
    Payload payload = ticket.payload(index);
    if (payload.isSuperseded() && router.isUndoneByRemoval(requireNonNull(payload.change()))) {
      rows.stage().countFiltered();
      return true;
    }
    if (payload.defect() != null) {
      return rows.push(ticket, index, chain, nowNanos);
    }
    Change change = requireNonNull(payload.change());
    router.begin(change);
    cursor.moveTo(index);
    if (!change.operation().hasRow() && !hasOldRow(change, payload)) {
      rows.stage().countPassed(1);
      router.remove();
      return true;
    }
    boolean pushed = rows.push(ticket, index, chain, nowNanos);
    // A row that has failed was not dropped, so its older version stays.
    if (pushed && !cursor.hasFailedBeforeSinks()) {
      router.retractElsewhere();
    }
    return pushed;
  }

  /** The stages must see it: they may have dropped that row, or masked one of its fields. */
  private static boolean hasOldRow(Change change, Payload payload) {
    return change.operation() == Change.Operation.DELETE
        && change.key().isEmpty()
        && payload.value() != null;
  }
}
