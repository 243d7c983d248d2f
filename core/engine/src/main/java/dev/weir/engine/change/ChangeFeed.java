package dev.weir.engine.change;

import static java.util.Objects.requireNonNull;

import dev.weir.api.source.Change;
import dev.weir.api.source.Payload;
import dev.weir.engine.chain.RunningChain;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.output.ProcessingContext;
import dev.weir.engine.worker.Feed;

/** Feeds a change stream: rows go to the chain, and removals with no row straight to the sinks. */
record ChangeFeed<I>(Feed<I> rows, Stage decoder, ChangeRouting routing, ProcessingContext context)
    implements Feed<I> {

  @Override
  public boolean push(Ticket ticket, int index, RunningChain<I> chain, long nowNanos) {
    Payload payload = ticket.payload(index);
    if (payload.isSuperseded() && routing.isUndoneByRemoval(requireNonNull(payload.change()))) {
      decoder.countFiltered();
      return true;
    }
    if (payload.defect() != null) {
      return rows.push(ticket, index, chain, nowNanos);
    }
    Change change = requireNonNull(payload.change());
    routing.begin(change);
    context.moveTo(index);
    if (!change.operation().hasRow() && !isDeleteByOldRow(change, payload)) {
      decoder.countPassed(1);
      routing.sendRemoval();
      return true;
    }
    boolean pushed = rows.push(ticket, index, chain, nowNanos);
    // A row that has failed was not dropped on purpose, so its older version stays in the sinks.
    if (pushed && !context.hasFailedBeforeSinks()) {
      routing.deleteFromOtherSinks();
    }
    return pushed;
  }

  /**
   * A delete in a table with no key carries the old row. That goes through the stages, since they
   * may have dropped the row, or masked one of its fields.
   */
  private static boolean isDeleteByOldRow(Change change, Payload payload) {
    return change.operation() == Change.Operation.DELETE
        && change.key().isEmpty()
        && payload.value() != null;
  }
}
