/**
 * Writes sealed batches to sinks. Each shard has a queue, whose batches go to its replicas with
 * retries, and are split until the rows that the sink rejects are found. The state belongs to the
 * coordinator's thread. Each write runs on an I/O thread, and posts its result to the coordinator.
 */
@NullMarked
package dev.weir.engine.delivery;

import org.jspecify.annotations.NullMarked;
