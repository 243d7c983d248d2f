package dev.weir.kafka;

import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.toolkit.message.MessageField;
import dev.weir.toolkit.message.MessageFields;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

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

  /** As {@link #of(Row, byte[])}, with what is passed on from the row's origin. */
  ProducerRecord<byte[], byte[]> of(EncodedBlock block, int row, Forwarding forwarding) {
    byte[] value = block.isTombstone(row) ? null : block.bytesOf(row);
    Meta origin = block.origin(row);
    return origin == null
        ? of(block.row(row), value)
        : of(block.row(row), value, forwarding.keyOf(origin), forwarding.headersOf(origin));
  }

  /** Throws a record error if the row has no key, or a value that cannot be a key or header. */
  ProducerRecord<byte[], byte[]> of(Row row, byte @Nullable [] value) {
    return of(row, value, null, List.of());
  }

  private ProducerRecord<byte[], byte[]> of(
      Row row, byte @Nullable [] value, byte @Nullable [] givenKey, List<Meta.Header> given) {
    byte[] key = givenKey != null ? givenKey : fields.keyOf(row, MessageField::bytesIn);
    ProducerRecord<byte[], byte[]> message = new ProducerRecord<>(topic, key, value);
    given.forEach(header -> message.headers().add(header.name(), header.value()));
    fields.<byte[]>forEachHeader(row, MessageField::bytesIn, message.headers()::add);
    return message;
  }
}
