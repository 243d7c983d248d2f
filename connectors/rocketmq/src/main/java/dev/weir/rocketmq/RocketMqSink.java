package dev.weir.rocketmq;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.toolkit.sink.Destinations;
import java.util.List;
import java.util.Set;

/** Writes each record as a message of a topic. It is delivered once the broker says SEND_OK. */
public final class RocketMqSink implements Sink {
  private final RocketMqSinkSettings settings;
  private final RowFormat format;

  /** A sink that writes in {@code format}, unless the settings have one. */
  public RocketMqSink(RocketMqSinkSettings settings, RowFormat format) {
    this.settings = settings;
    this.format = requireNonNullElse(settings.format(), format);
  }

  @Override
  public SinkConnection<?> connect(SinkContext context) {
    return new TopicWriter(settings, format, context);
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
    return "rocketmq:" + settings.topic();
  }

  RocketMqSinkSettings settings() {
    return settings;
  }
}
