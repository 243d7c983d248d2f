package dev.weir.api.chain;

/**
 * Builds one worker's chain. It runs again whenever undelivered records may be read anew, so that
 * no operator remembers a record that was not delivered. Every run builds the same stages.
 */
@FunctionalInterface
public interface ChainFactory<I, O> {
  Chain<O> build(Chain<I> input, WorkerContext context);
}
