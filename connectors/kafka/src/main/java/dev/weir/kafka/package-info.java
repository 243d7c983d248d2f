/**
 * The Kafka source and sink. Each worker thread owns one {@code KafkaReader}, whose consumer is a
 * member of the group; rebalance callbacks run on that thread too. The readers of a run share a
 * {@code KafkaConnection}, which holds the run's end offsets and the admin client that {@code
 * BrokerHealthCheck} uses. The sink's {@code KafkaWriter} sends on an I/O thread, and the
 * producer's own thread reports the results.
 */
@NullMarked
package dev.weir.kafka;

import org.jspecify.annotations.NullMarked;
