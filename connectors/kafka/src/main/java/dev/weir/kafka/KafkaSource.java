package dev.weir.kafka;

import dev.weir.api.config.Connector;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.kafka.KafkaSourceSettings.Start;
import dev.weir.kafka.KafkaSourceSettings.Until;
import java.util.Objects;

/** Reads Kafka topics as a member of a consumer group. Each partition is a lane. */
public final class KafkaSource implements Source {
  /** What the descriptions of Kafka's sources and sinks start with. */
  static final String PREFIX = "kafka:";

  private final KafkaSourceSettings settings;

  @Connector("kafka")
  public KafkaSource(KafkaSourceSettings settings) {
    this.settings = settings;
  }

  @Override
  public SourceConnection connect(SourceContext context) {
    return KafkaConnection.open(settings, context);
  }

  @Override
  public boolean isFinite() {
    return settings.until() == Until.END;
  }

  /** Without {@link KnownOffsets}, a group whose offsets have expired would skip to the end. */
  @Override
  public boolean keepsState() {
    return settings.start() == Start.LATEST;
  }

  @Override
  public String resumesFrom() {
    return "the offsets of the consumer group " + settings.group();
  }

  @Override
  public String description() {
    return PREFIX
        + Objects.requireNonNullElse(settings.pattern(), String.join(",", settings.topics()));
  }

  /** Compares the brokers' addresses. {@link KafkaConnection} also compares the clusters' ids. */
  @Override
  public boolean reads(Sink sink) {
    return sink instanceof TopicSink kafka
        && settings.includes(kafka.settings().topic())
        && settings.sharesBrokerWith(kafka.settings());
  }
}
