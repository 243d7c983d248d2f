package dev.weir.rocketmq;

import dev.weir.api.config.Connector;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import java.util.Collections;

/** Pulls RocketMQ topics as a member of a consumer group. Each queue is a lane. */
public final class RocketMqSource implements Source {
  /** The start of its description, by which a sink recognises a RocketMQ source. */
  static final String PREFIX = "rocketmq:";

  private final RocketMqSourceSettings settings;

  @Connector("rocketmq")
  public RocketMqSource(RocketMqSourceSettings settings) {
    this.settings = settings;
  }

  @Override
  public SourceConnection connect(SourceContext context) {
    return new RocketMqSourceConnection(settings, context);
  }

  @Override
  public boolean isFinite() {
    return settings.until() == RocketMqSourceSettings.Until.END;
  }

  @Override
  public String resumesFrom() {
    return "the consumer group's committed offsets";
  }

  @Override
  public String description() {
    return PREFIX + String.join(",", settings.topics());
  }

  /** A topic of the same name behind other name servers is another topic, as when mirroring. */
  @Override
  public boolean reads(Sink sink) {
    return sink instanceof RocketMqSink writer
        && settings.topics().contains(writer.settings.topic())
        && !Collections.disjoint(
            RocketMqClientSettings.addresses(settings.nameServers()),
            RocketMqClientSettings.addresses(writer.settings.nameServers()));
  }
}
