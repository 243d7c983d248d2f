package dev.weir.api.chain;

/**
 * Builds one worker's chain, on that worker's thread. The engine calls it again whenever
 * undelivered records may be read again, so that no operator remembers a record that was not
 * delivered. Every call must build the same stages.
 */
@FunctionalInterface
public interface ChainFactory<I, O> {
  Chain<O> build(Chain<I> input, WorkerContext context);
}
