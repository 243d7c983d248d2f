package dev.weir.kafka;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.ByteSink;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.source.Meta;
import dev.weir.kafka.KafkaSinkSettings.Forwarded;
import dev.weir.kafka.TopicAdmin.Compaction;
import dev.weir.toolkit.message.Forwarding;
import dev.weir.toolkit.message.MessageField;
import dev.weir.toolkit.message.MessageFields;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/** Sends each encoded row as a message, with what is forwarded from a Kafka source's message. */
final class KafkaWriter implements ByteSink.Writer {
  private final KafkaSinkSettings settings;
  private final MessageFields fields;
  private final Forwarding<Forwarded> forwarding;
  private final Compaction compaction;
  private final TopicProducer producer;

  /** Checks the topic first, because opening the format may register a schema for it. */
  KafkaWriter(KafkaSinkSettings settings, RowFormat format, SinkContext context) {
    this.settings = settings;
    fields = new MessageFields(settings.key(), settings.headers());
    fields.requireIn(context.recordType());
    TopicAdmin.requireTopic(settings);
    Set<Forwarded> parts = new HashSet<>(settings.forward());
    if (settings.key() != null || !parts.contains(Forwarded.KEY)) {
      parts.retainAll(Set.of(Forwarded.HEADERS));
    }
    forwarding =
        new Forwarding<>(context, KafkaSource.PREFIX, parts, settings.headers().keySet(), format);
    compaction = forwardsKeys() ? TopicAdmin.compactionOf(settings) : Compaction.UNKNOWN;
    producer = new TopicProducer(settings);
  }

  @Override
  public Table<EncodedBlock> openFormat(RowFormat format, SinkContext context) {
    RowFormat.Encoding encoding = format.openMessages(settings.topic(), context);
    fields.requireIn(encoding.struct());
    return forwarding.tableOf(encoding, forwarding.includes(Forwarded.TOMBSTONES));
  }

  @Override
  public WriteResult write(EncodedBlock block, String token) {
    Map<Integer, WeirException> rejected =
        producer.send(block.rowCount(), row -> messageOf(block, row));
    rejected.forEach(
        (row, cause) -> {
          // A replay sends no tombstones, so an error record would lose this delete.
          if (block.isTombstone(row) && cause.getCause() instanceof RecordTooLargeException) {
            throw Errors.CONFIGURATION_INVALID
                .because("a tombstone's key and headers are too large for the topic")
                .with(
                    ErrorField.REMEDY,
                    "Raise the topic's max.message.bytes and the property max.request.size.");
          }
        });
    return new WriteResult.RowsRejected(rejected);
  }

  @Override
  public String name() {
    return TopicProducer.NAME;
  }

  @Override
  public boolean replacesByKey() {
    return settings.key() != null || (forwardsKeys() && compaction != Compaction.OFF);
  }

  @Override
  public void close() {
    producer.close();
  }

  private ProducerRecord<byte[], byte[]> messageOf(EncodedBlock block, int row) {
    Meta origin = block.origin(row);
    byte[] key = origin == null ? null : forwardedKey(origin);
    ProducerRecord<byte[], byte[]> message =
        new ProducerRecord<>(
            settings.topic(),
            key != null ? key : fields.keyOf(block.row(row), MessageField::bytesIn),
            block.isTombstone(row) ? null : block.bytesOf(row));
    if (origin != null && forwarding.includes(Forwarded.HEADERS)) {
      for (Meta.Header header : origin.headers()) {
        if (forwarding.keeps(header) && (forwardsKeys() || !Forwarding.describesKey(header))) {
          message.headers().add(header.name(), header.value());
        }
      }
    }
    fields.<byte[]>forEachHeader(block.row(row), MessageField::bytesIn, message.headers()::add);
    return message;
  }

  private byte @Nullable [] forwardedKey(Meta origin) {
    byte[] key = forwardsKeys() ? origin.key() : null;
    if (key == null && compaction == Compaction.ON) {
      throw Errors.SINK_REJECTED
          .because("the topic is compacted, and the message has no key")
          .with(ErrorField.REMEDY, "Name the field that gives the key, with the sink's key.");
    }
    return key;
  }

  private boolean forwardsKeys() {
    return forwarding.includes(Forwarded.KEY);
  }
}
