package dev.weir.mqtt;

import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.SourceFactory;
import dev.weir.api.source.Source;

/** The source {@code mqtt}. */
public final class MqttSourceFactory implements SourceFactory<MqttSourceSettings> {
  @Override
  public String name() {
    return "mqtt";
  }

  @Override
  public Class<MqttSourceSettings> settingsType() {
    return MqttSourceSettings.class;
  }

  @Override
  public Source create(MqttSourceSettings settings, FactoryContext context) {
    return new MqttSource(settings);
  }
}
