/**
 * Runs a {@link dev.weir.engine.plan.Plan}.
 *
 * <pre>
 * worker threads      poll, decode, chain, encode, seal; apply acknowledgements; commit
 *       | sealed batches          ^ settlements
 * coordinator thread  shard queues, retries, recovery, status, the end of the run
 *       | writes                  ^ outcomes
 * I/O threads         connect, describe and write, which block
 * </pre>
 *
 * All arrows are mailboxes, so no thread waits for another, and acknowledgements never queue behind
 * data. What is queued is bounded by the workers' byte budgets.
 */
@NullMarked
package dev.weir.engine;

import org.jspecify.annotations.NullMarked;
