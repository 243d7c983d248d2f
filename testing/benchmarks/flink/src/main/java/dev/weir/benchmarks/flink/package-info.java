/**
 * The Flink contender: source, transform and sink chained on one task thread of a local cluster,
 * fed by the Kafka connector's fetcher thread.
 */
@NullMarked
package dev.weir.benchmarks.flink;

import org.jspecify.annotations.NullMarked;
