package dev.weir.rocketmq;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.config.Connector;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.encoded.ByteSink;
import dev.weir.toolkit.sink.Destinations;
import java.util.List;
import java.util.Set;

/** Writes each record as a message of a topic. It is delivered once the broker says SEND_OK. */
public final class RocketMqSink implements ByteSink {
  final RocketMqSinkSettings settings;
  private final RowFormat format;

  /** A sink that writes in {@code format}, unless the settings have one. */
  @Connector("rocketmq")
  public RocketMqSink(RocketMqSinkSettings settings, RowFormat format) {
    this.settings = settings;
    this.format = requireNonNullElse(settings.format(), format);
  }

  @Override
  public RowFormat format() {
    return format;
  }

  @Override
  public Writer open(SinkContext context) {
    return new RocketMqWriter(settings, format, context);
  }

  @Override
  public Batching batching() {
    return settings.batch();
  }

  @Override
  public Set<String> destinations() {
    return Destinations.of(description(), List.of(settings.nameServers()));
  }

  @Override
  public String description() {
    return RocketMqSource.PREFIX + settings.topic();
  }
}
