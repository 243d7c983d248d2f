package dev.weir.mqtt;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.config.Connector;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.encoded.ByteSink;
import dev.weir.toolkit.sink.Destinations;
import java.util.List;
import java.util.Set;

/** Publishes each record as a message at QoS 1. It is delivered once the broker acknowledges it. */
public final class MqttSink implements ByteSink {
  final MqttSinkSettings settings;
  private final RowFormat format;

  /** A sink that writes in {@code format}, unless the settings have one. */
  @Connector("mqtt")
  public MqttSink(MqttSinkSettings settings, RowFormat format) {
    this.settings = settings;
    this.format = requireNonNullElse(settings.format(), format);
  }

  @Override
  public RowFormat format() {
    return format;
  }

  @Override
  public Writer open(SinkContext context) {
    return new MqttWriter(settings, format, context);
  }

  @Override
  public Batching batching() {
    return settings.batch();
  }

  @Override
  public Set<String> destinations() {
    return Destinations.of(description(), List.of(settings.address().toString()));
  }

  @Override
  public String description() {
    return MqttSource.PREFIX + settings.topic();
  }
}
