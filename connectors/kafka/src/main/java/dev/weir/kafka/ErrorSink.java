package dev.weir.kafka;

import dev.weir.api.sink.RowTable;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.type.Type;
import java.util.List;

/** Writes error records as their original messages, with the details in headers. */
record ErrorSink(KafkaSinkSettings settings, ErrorMessages messages) implements TopicSink {
  @Override
  public SinkConnection<?> connect(SinkContext context) {
    int partitions = TopicAdmin.requireTopic(settings);
    return new TopicWriter<>(
        new TopicProducer(settings),
        new RowTable(Type.Struct.OPEN, false),
        List.of(
            (block, row) -> messages.full(block.row(row), partitions),
            (block, row) -> messages.lean(block.row(row), partitions)),
        false);
  }
}
