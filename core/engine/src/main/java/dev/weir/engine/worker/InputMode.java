package dev.weir.engine.worker;

import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.source.PolledBatch;
import dev.weir.engine.chain.ChainRules;
import dev.weir.engine.checkpoint.BatchObserver;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.output.Dispatcher;

/**
 * How a run treats its polled batches, which depends on where they come from. The defaults describe
 * a stream: the source is read at the engine's pace, and gives a batch again after a failure. One
 * instance serves all threads of a run.
 */
public interface InputMode extends ChainRules {
  InputMode STREAM = new InputMode() {};

  /**
   * True if someone is waiting for each batch. A worker then seals whenever a sink is idle,
   * finishes its current batch before it stops, and never blocks in a poll, since the reader wakes
   * it.
   */
  default boolean isInteractive() {
    return false;
  }

  /** True if a polled batch is never split, and no stage may hold its records past its end. */
  default boolean keepsBatchesWhole() {
    return false;
  }

  default BatchObserver observe(PolledBatch batch) {
    return BatchObserver.NONE;
  }

  /** The failure to report for a payload that cannot be read, or whose schema does not fit. */
  default WeirException decodingFailure(WeirException failure) {
    return failure;
  }

  /** True if the mode has dealt with a worker's failure, so that the worker just goes on. */
  default boolean handleFailure(WeirException failure) {
    return false;
  }

  /** True if no sink batch may have rows of two polled batches. */
  default boolean sealsAfterEachBatch() {
    return false;
  }

  /** The batch limits to use where a sink is configured with these. */
  default Batching batching(Batching configured) {
    return configured;
  }

  /** The connection to write to, given the one that this sink has opened. */
  default SinkConnection<Block> connection(String sink, SinkConnection<Block> connection) {
    return connection;
  }

  default Dispatcher dispatcher(SinkDelivery delivery) {
    return Dispatcher.to(delivery);
  }
}
