/**
 * The hand-written contender: one thread polls, decodes, transforms, encodes and inserts. Records
 * and rows are reused, and text stays UTF-8 from Kafka to ClickHouse. Flink and Kafka Connect share
 * the transforms, the encoder and the inserter.
 */
@NullMarked
package dev.weir.benchmarks.loop;

import org.jspecify.annotations.NullMarked;
