package dev.weir.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.RowSink;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.type.Row;
import dev.weir.toolkit.text.ValueJson;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Writes which error records are resolved to a compacted topic, and creates it if it is missing.
 */
record ResolutionSink(KafkaSinkSettings settings) implements RowSink, TopicSink {
  static ResolutionSink beside(KafkaSinkSettings errors) {
    return new ResolutionSink(
        KafkaSinkSettings.builder()
            .brokers(errors.brokers())
            .topic(errors.topic() + ".resolved")
            .brokerTimeout(errors.brokerTimeout())
            .tls(errors.tls())
            .properties(errors.properties())
            .build());
  }

  @Override
  public Writer open(SinkContext context) {
    try {
      TopicAdmin.requireTopic(settings);
    } catch (WeirException e) {
      if (!e.descriptor().equals(Errors.NOT_FOUND)) {
        throw e;
      }
      TopicAdmin.createCompacted(settings);
    }
    return new RowLogWriter(new TopicProducer(settings), this::messageOf, null);
  }

  private ProducerRecord<byte[], byte[]> messageOf(Row row) {
    byte[] key = String.valueOf(row.get("key")).getBytes(UTF_8);
    return new ProducerRecord<>(settings.topic(), key, ValueJson.bytes(row));
  }
}
