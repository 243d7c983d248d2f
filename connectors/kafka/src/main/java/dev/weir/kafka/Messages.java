package dev.weir.kafka;

import dev.weir.api.sink.encoded.MessageField;
import dev.weir.api.sink.encoded.MessageFields;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Makes messages of rows, with a key and headers from their fields. For one thread at a time. */
final class Messages {
  private final String topic;
  private final MessageFields fields;

  Messages(KafkaSinkSettings settings) {
    topic = settings.topic();
    fields = new MessageFields(settings.key(), settings.headers());
  }

  /** Refuses, before any data moves, a type that shows that one of the fields can never come. */
  void requireFieldsIn(Type.Struct type) {
    fields.requireIn(type);
  }

  /** Throws a record error if the row has no key, or a value that cannot be a key or header. */
  ProducerRecord<byte[], byte[]> of(Row row, byte[] value) {
    byte[] key = fields.keyOf(row, MessageField::bytesIn);
    ProducerRecord<byte[], byte[]> message = new ProducerRecord<>(topic, key, value);
    fields.<byte[]>forEachHeader(row, MessageField::bytesIn, message.headers()::add);
    return message;
  }
}
