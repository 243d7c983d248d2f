package dev.weir.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.RowTable;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.toolkit.store.JsonText;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Writes to the compacted companion of an error topic, which it creates if need be. */
record ResolutionSink(KafkaSinkSettings settings, JsonText json) implements TopicSink {
  static ResolutionSink beside(KafkaSinkSettings errors, JsonText json) {
    return new ResolutionSink(
        KafkaSinkSettings.builder()
            .brokers(errors.brokers())
            .topic(errors.topic() + ".resolved")
            .brokerTimeout(errors.brokerTimeout())
            .properties(errors.properties())
            .build(),
        json);
  }

  @Override
  public SinkConnection<?> connect(SinkContext context) {
    try {
      TopicAdmin.requireTopic(settings);
    } catch (WeirException e) {
      if (!e.descriptor().equals(Errors.NOT_FOUND)) {
        throw e;
      }
      TopicAdmin.createCompacted(settings);
    }
    return new TopicWriter<>(
        new TopicProducer(settings),
        new RowTable(Type.Struct.OPEN, false),
        List.of((block, row) -> messageOf(block.row(row))),
        false);
  }

  private ProducerRecord<byte[], byte[]> messageOf(Row row) {
    byte[] key = String.valueOf(row.get("key")).getBytes(UTF_8);
    return new ProducerRecord<>(settings.topic(), key, json.write(row));
  }
}
