package dev.weir.engine.output;

import dev.weir.api.source.Meta;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.errors.Replayed;
import org.jspecify.annotations.Nullable;

/** The payload, and the record of it, that made a row. */
record Origin(Ticket ticket, int payload, int child) {
  /** The payload, or null if a stage may have made the row from another. */
  @Nullable Meta message() {
    return ticket.mixesPayloads() ? null : ticket.payload(payload);
  }

  /** As {@link Replayed#countRows}, if this is a replay. */
  void countForReplay(Stage sink, int rows) {
    if (ticket.payload(payload) instanceof Replayed replayed) {
      replayed.countRows(
          sink.name(), depth -> ticket.receipt().parents().pathOf(payload, depth, child), rows);
    }
  }
}
