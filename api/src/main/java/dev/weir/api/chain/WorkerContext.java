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
   * Where the current record came from. During a flush or drain that is the last payload.
   *
   * @throws IllegalStateException before the first record
   */
  Meta meta();
}
