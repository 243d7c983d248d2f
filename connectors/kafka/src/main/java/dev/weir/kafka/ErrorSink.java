package dev.weir.kafka;

import dev.weir.api.sink.RowSink;
import dev.weir.api.sink.SinkContext;

/** Writes error records as their original messages, with the details in headers. */
record ErrorSink(KafkaSinkSettings settings, ErrorMessages messages) implements RowSink, TopicSink {
  @Override
  public Writer open(SinkContext context) {
    int partitions = TopicAdmin.requireTopic(settings);
    return new RowLogWriter(
        new TopicProducer(settings),
        row -> messages.full(row, partitions),
        row -> messages.compact(row, partitions));
  }
}
