package dev.weir.rocketmq;

import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.SourceFactory;
import dev.weir.api.source.Source;

/** The source {@code rocketmq}. */
public final class RocketMqSourceFactory implements SourceFactory<RocketMqSourceSettings> {
  @Override
  public String name() {
    return "rocketmq";
  }

  @Override
  public Class<RocketMqSourceSettings> settingsType() {
    return RocketMqSourceSettings.class;
  }

  @Override
  public Source create(RocketMqSourceSettings settings, FactoryContext context) {
    return new RocketMqSource(settings);
  }
}
