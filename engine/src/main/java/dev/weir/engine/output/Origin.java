package dev.weir.engine.output;

import dev.weir.engine.checkpoint.Ticket;

/** The payload, and the record of it, that made a row. */
record Origin(Ticket ticket, int payload, int child) {}
