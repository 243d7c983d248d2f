package dev.weir.mqtt;

import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.sink.Sink;

/** The sink {@code mqtt}. */
public final class MqttSinkFactory implements SinkFactory<MqttSinkSettings> {
  @Override
  public String name() {
    return "mqtt";
  }

  @Override
  public Class<MqttSinkSettings> settingsType() {
    return MqttSinkSettings.class;
  }

  @Override
  public Sink create(MqttSinkSettings settings, FactoryContext context) {
    return new MqttSink(settings, context.writerFor("jsonl"));
  }
}
