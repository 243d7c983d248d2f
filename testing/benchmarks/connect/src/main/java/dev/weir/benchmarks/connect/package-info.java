/**
 * The Kafka Connect contender: a standalone worker with one task, which the main thread stops at
 * the end of the topic.
 */
@NullMarked
package dev.weir.benchmarks.connect;

import org.jspecify.annotations.NullMarked;
