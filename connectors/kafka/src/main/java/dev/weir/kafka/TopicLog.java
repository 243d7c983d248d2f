package dev.weir.kafka;

import dev.weir.api.type.Row;
import dev.weir.toolkit.store.RowLog;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * A row log that is stored in a topic. Its segments are the partitions.
 *
 * @param mustExist whether a missing topic is a failure, rather than an empty log
 * @param jsonOf gives the JSON of a message that is passed to a visitor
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
