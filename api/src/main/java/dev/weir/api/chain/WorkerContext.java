package dev.weir.api.chain;

import dev.weir.api.Metrics;
import dev.weir.api.source.Meta;

/** What a chain knows about the worker that runs it. */
public interface WorkerContext {
  String pipeline();

  /** The worker's number, from 0. */
  int worker();

  Metrics metrics();

  /**
   * Where the current record came from. During a flush that is the last payload, and during a drain
   * a placeholder.
   *
   * @throws IllegalStateException outside a stage's own call
   */
  Meta meta();
}
