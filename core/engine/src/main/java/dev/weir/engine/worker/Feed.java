package dev.weir.engine.worker;

import dev.weir.engine.chain.RunningChain;
import dev.weir.engine.checkpoint.Ticket;

/** Gives a chain the records of one payload at a time. */
public interface Feed<I> {
  /** Returns false if the payload has to wait for its schema, and must be pushed again later. */
  boolean push(Ticket ticket, int index, RunningChain<I> chain, long nowNanos);
}
