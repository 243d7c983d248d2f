/**
 * The Kafka source and sink. Each worker thread owns one {@code KafkaReader}, with a consumer that
 * is a member of the group; rebalance callbacks run on that thread too. The readers of a run share
 * a {@code KafkaConnection}, and through it the run's {@code Bounds} and an admin client, whose own
 * thread carries the probes of {@code BrokerHealthCheck}. The sink's {@code KafkaWriter} sends on
 * an I/O thread, and hears back on the producer's.
 */
@NullMarked
package dev.weir.kafka;

import org.jspecify.annotations.NullMarked;
