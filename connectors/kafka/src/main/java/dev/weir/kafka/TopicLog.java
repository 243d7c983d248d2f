package dev.weir.kafka;

import dev.weir.api.type.Row;
import dev.weir.toolkit.store.RowLog;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * The rows in a topic, whose partitions are the segments.
 *
 * @param mustExist whether a missing topic is a failure, rather than empty
 * @param jsonOf gives what a visitor sees of a message
 */
record TopicLog(
    TopicSink sink,
    boolean mustExist,
    Function<ConsumerRecord<byte[], byte[]>, byte[]> jsonOf,
    Function<ConsumerRecord<byte[], byte[]>, Row> rowOf)
    implements RowLog {
  @Override
  public Reader openReader() {
    return new TopicLogReader(this);
  }
}
