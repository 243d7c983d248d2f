package dev.weir.kafka;

import dev.weir.api.config.Connector;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.encoded.ByteSink;
import dev.weir.toolkit.store.ErrorStore;
import dev.weir.toolkit.store.JsonText;
import dev.weir.toolkit.store.RowLog;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Writes each record as a message. It is delivered once all in-sync replicas have it. */
public final class KafkaSink implements ByteSink, TopicSink, ErrorStore {
  private final KafkaSinkSettings settings;
  private final RowFormat format;

  /** A sink that writes in {@code format}, unless the settings have one. */
  @Connector("kafka")
  public KafkaSink(KafkaSinkSettings settings, RowFormat format) {
    this.settings = settings;
    this.format = Objects.requireNonNullElse(settings.format(), format);
  }

  @Override
  public RowFormat format() {
    return format;
  }

  @Override
  public Writer open(SinkContext context) {
    return new KafkaWriter(settings, format, context);
  }

  /** With a format, key or headers, error records are written like any other rows. */
  @Override
  public RowLog records(JsonText json) {
    boolean isCustomized =
        settings.format() != null || settings.key() != null || !settings.headers().isEmpty();
    ErrorMessages messages = new ErrorMessages(settings.topic(), json);
    return new TopicLog(
        isCustomized ? this : new TopicLog.ErrorSink(settings, messages),
        true,
        ErrorMessages::jsonOf,
        messages::rowOf);
  }

  @Override
  public RowLog resolutions(JsonText json) {
    return new TopicLog(
        TopicLog.ResolutionSink.beside(settings),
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
