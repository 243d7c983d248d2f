package dev.weir.engine.worker;

import dev.weir.api.chain.Collector;
import dev.weir.api.type.Type;
import dev.weir.binding.fused.NotFusable;
import dev.weir.engine.chain.RunningChain;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.output.SinkOutput;
import java.util.function.Supplier;

/** How one worker's records get to its sinks. It is chosen once, when the run is wired. */
public interface Routing {
  /** Where the chain's output goes. */
  Collector<Object> collector();

  /**
   * Checks that the chain's output for a new schema fits the sinks, as {@link SinkOutput#checkFit}
   * does for one of them.
   *
   * @param rows gives the struct of that output, or throws if the steps cannot take the schema
   */
  boolean checkFit(Supplier<Type.Struct> rows, long seenAtNanos);

  /** The sink that takes every record. Throws {@link NotFusable} if records may go elsewhere. */
  SinkOutput<?> onlySink();

  /** Throws if the routing cannot work with this chain. */
  default void checkChain(RunningChain<?> chain) {}

  /** The feed of the worker's chain, given the one that decodes each payload in this stage. */
  default <I> Feed<I> feed(Feed<I> records, Stage decodeStage) {
    return records;
  }

  /** Gives a chain the records of one payload at a time. */
  interface Feed<I> {
    /** Returns false if the payload has to wait for its schema, and must be pushed again later. */
    boolean push(Ticket ticket, int index, RunningChain<I> chain, long nowNanos);
  }
}
