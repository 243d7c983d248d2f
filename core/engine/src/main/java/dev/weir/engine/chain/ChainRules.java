package dev.weir.engine.chain;

import dev.weir.api.chain.Collector;
import dev.weir.api.error.ErrorPolicy;
import java.util.function.Function;

/** What an input mode may change in how the stages run. The defaults are those of a stream. */
public interface ChainRules {
  ChainRules DEFAULT = new ChainRules() {};

  /**
   * True if any exception from a user's function fails only the record, because anyone may have
   * sent it. Otherwise an exception from a plain {@code map} or {@code filter} is a bug, and ends
   * the run.
   */
  default boolean distrustsRecords() {
    return false;
  }

  /** True if each polled batch succeeds or fails as a whole, whatever becomes of other batches. */
  default boolean isolatesBatches() {
    return false;
  }

  /** False if dedupe stages must let every record through. */
  default boolean dedupes() {
    return true;
  }

  /** The policy to apply to a failed record where the pipeline has configured this one. */
  default ErrorPolicy policyFor(ErrorPolicy configured) {
    return configured;
  }

  /** Returns the collector to which a fan-out emits. Called once, while the chain is built. */
  default Collector<Object> afterFanOut(Stage fanOut, Collector<Object> next) {
    return next;
  }

  /**
   * Returns the collector of decoded records. Called once, while the chain is built.
   *
   * @param stageByName gives the input of the stage with that name, or the chain's output if there
   *     is none
   */
  default Collector<Object> entry(
      ChainHost host, Collector<Object> first, Function<String, Collector<Object>> stageByName) {
    return first;
  }
}
