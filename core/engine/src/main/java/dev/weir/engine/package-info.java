/**
 * Runs a {@link dev.weir.engine.plan.Plan}. {@code docs/architecture.md} follows a record through
 * it.
 *
 * <pre>
 * worker threads      fetch, decode, stages, encode, seal; apply acknowledgements; commit
 *       | sealed batches          ^ acknowledgements
 * coordinator thread  shard queues, retries, recovery, status, the end of the run
 *       | writes                  ^ their results
 * I/O threads         connect, describe and write, which block
 * </pre>
 *
 * Every arrow is a mailbox, so no thread waits for another, and an acknowledgement never queues
 * behind data. The workers' byte budgets bound what is queued.
 *
 * <p>This package holds the coordinator. Its {@link dev.weir.engine.Wiring} is the only class that
 * names the modes in {@code request}, {@code change} and {@code replay}.
 */
@NullMarked
package dev.weir.engine;

import org.jspecify.annotations.NullMarked;
