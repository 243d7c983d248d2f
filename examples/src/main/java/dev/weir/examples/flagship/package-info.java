/**
 * The flagship workload: batches of sensor readings in Kafka, as Confluent-framed Avro, flattened
 * and filtered into ClickHouse. Its data is a function of the message's number, so ClickHouse can
 * compute the right rows by itself. The data's classes block the caller's thread.
 */
@NullMarked
package dev.weir.examples.flagship;

import org.jspecify.annotations.NullMarked;
