package dev.weir.kafka;

import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.encoded.EncodedTable;
import java.util.Objects;

/**
 * Writes each record as a message of a topic. It is delivered once all in-sync replicas have it.
 */
public final class KafkaSink implements Sink {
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
    TopicWriter.requireTopic(settings);
    EncodedTable table = new EncodedTable(format.openMessages(settings.topic(), context));
    messages.requireFieldsIn(table.struct());
    return new TopicWriter(settings, table, messages);
  }

  @Override
  public Batching batching() {
    return settings.batch();
  }

  @Override
  public String description() {
    return "kafka:" + settings.topic();
  }

  KafkaSinkSettings settings() {
    return settings;
  }
}
