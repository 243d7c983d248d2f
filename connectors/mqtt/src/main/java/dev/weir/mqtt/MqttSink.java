package dev.weir.mqtt;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.toolkit.sink.Destinations;
import java.util.List;
import java.util.Set;

/** Publishes each record as a message at QoS 1. It is delivered once the broker acknowledges it. */
public final class MqttSink implements Sink {
  private final MqttSinkSettings settings;
  private final RowFormat format;

  /** A sink that writes in {@code format}, unless the settings have one. */
  public MqttSink(MqttSinkSettings settings, RowFormat format) {
    this.settings = settings;
    this.format = requireNonNullElse(settings.format(), format);
  }

  @Override
  public SinkConnection<?> connect(SinkContext context) {
    return new Publisher(settings, format, context);
  }

  @Override
  public Batching batching() {
    return settings.batch();
  }

  @Override
  public Set<String> destinations() {
    return Destinations.of(description(), List.of(Address.of(settings.url()).toString()));
  }

  @Override
  public String description() {
    return "mqtt:" + settings.topic();
  }

  MqttSinkSettings settings() {
    return settings;
  }
}
