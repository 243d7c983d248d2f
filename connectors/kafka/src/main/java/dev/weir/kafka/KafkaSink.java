package dev.weir.kafka;

import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.toolkit.store.ErrorStore;
import dev.weir.toolkit.store.JsonText;
import dev.weir.toolkit.store.RowLog;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Writes each record as a message of a topic. It is delivered once all in-sync replicas have it.
 */
public final class KafkaSink implements TopicSink, ErrorStore {
  private final KafkaSinkSettings settings;
  private final RowFormat format;

  /** A sink that writes in {@code format}, unless the settings have one. */
  public KafkaSink(KafkaSinkSettings settings, RowFormat format) {
    this.settings = settings;
    this.format = Objects.requireNonNullElse(settings.format(), format);
  }

  @Override
  public SinkConnection<?> connect(SinkContext context) {
    Messages messages = new Messages(settings);
    messages.requireFieldsIn(context.recordType());
    // Before the format opens, which may register a schema for the topic.
    TopicAdmin.requireTopic(settings);
    Forwarding forwarding = new Forwarding(settings, context, format);
    Table<EncodedBlock> table = forwarding.tableOf(format.openMessages(settings.topic(), context));
    messages.requireFieldsIn(table.struct());
    return new TopicWriter<>(
        new TopicProducer(settings),
        table,
        List.of((block, row) -> messages.of(block, row, forwarding)),
        settings.key() != null || forwarding.replacesByKey());
  }

  /** Settings that shape the messages hold for error records too, which then go as whole rows. */
  @Override
  public RowLog records(JsonText json) {
    boolean shaped =
        settings.format() != null || settings.key() != null || !settings.headers().isEmpty();
    ErrorMessages messages = new ErrorMessages(settings.topic(), json);
    return new TopicLog(
        shaped ? this : new ErrorSink(settings, messages),
        true,
        ErrorMessages::jsonOf,
        messages::rowOf);
  }

  @Override
  public RowLog resolutions(JsonText json) {
    return new TopicLog(
        ResolutionSink.beside(settings, json),
        false,
        ConsumerRecord::value,
        message -> json.parse(message.value()));
  }

  @Override
  public Lock lock(String pipeline) {
    return GroupLock.acquire(settings, pipeline);
  }

  @Override
  public KafkaSinkSettings settings() {
    return settings;
  }
}
