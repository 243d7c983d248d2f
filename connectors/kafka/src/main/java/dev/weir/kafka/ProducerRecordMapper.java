package dev.weir.kafka;

import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.toolkit.message.MessageField;
import dev.weir.toolkit.message.MessageFields;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Maps rows to messages, taking the key and headers from their fields. Not thread-safe. */
final class ProducerRecordMapper {
  private final String topic;
  private final MessageFields fields;

  ProducerRecordMapper(KafkaSinkSettings settings) {
    topic = settings.topic();
    fields = new MessageFields(settings.key(), settings.headers());
  }

  /** Throws at start if records of this type can never have one of those fields. */
  void requireFieldsIn(Type.Struct type) {
    fields.requireIn(type);
  }

  /** Throws a record error if the row has no key, or a value that cannot be a key or header. */
  ProducerRecord<byte[], byte[]> of(Row row, byte @Nullable [] value) {
    return of(row, value, null, List.of());
  }

  /** The same, with the key and headers that are forwarded from the source's message. */
  ProducerRecord<byte[], byte[]> of(
      Row row,
      byte @Nullable [] value,
      byte @Nullable [] forwardedKey,
      List<Meta.Header> forwarded) {
    byte[] key = forwardedKey != null ? forwardedKey : fields.keyOf(row, MessageField::bytesIn);
    ProducerRecord<byte[], byte[]> message = new ProducerRecord<>(topic, key, value);
    forwarded.forEach(header -> message.headers().add(header.name(), header.value()));
    fields.<byte[]>forEachHeader(row, MessageField::bytesIn, message.headers()::add);
    return message;
  }
}
