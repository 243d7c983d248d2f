package dev.weir.engine.output;

import dev.weir.api.source.Meta;
import dev.weir.engine.checkpoint.Ticket;
import org.jspecify.annotations.Nullable;

/** The payload, and the record of it, that made a row. */
record Origin(Ticket ticket, int payload, int child) {
  /** The payload, or null if a stage may have made the row from another. */
  @Nullable Meta message() {
    return ticket.mixesPayloads() ? null : ticket.payload(payload);
  }
}
