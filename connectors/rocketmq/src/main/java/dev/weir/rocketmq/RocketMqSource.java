package dev.weir.rocketmq;

import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import java.util.Collections;

/** Pulls RocketMQ topics as a member of a consumer group. Each queue is a lane. */
public final class RocketMqSource implements Source {
  /** How its description begins, by which a sink knows its messages. */
  static final String PREFIX = "rocketmq:";

  private final RocketMqSourceSettings settings;

  public RocketMqSource(RocketMqSourceSettings settings) {
    this.settings = settings;
  }

  @Override
  public SourceConnection connect(SourceContext context) {
    return new RocketMqConnection(settings, context);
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

  /** A topic of the same name behind other name servers is taken for another: that is a mirror. */
  @Override
  public boolean reads(Sink sink) {
    return sink instanceof RocketMqSink writer
        && settings.topics().contains(writer.settings().topic())
        && !Collections.disjoint(
            ClientSettings.addresses(settings.nameServers()),
            ClientSettings.addresses(writer.settings().nameServers()));
  }
}
