/**
 * Gets sealed batches into sinks: shard queues, replicas, retries and splitting. The state belongs
 * to the coordinator's thread; each write runs on an I/O thread and reports back by mailbox.
 */
@NullMarked
package dev.weir.engine.delivery;

import org.jspecify.annotations.NullMarked;
