package dev.weir.rocketmq;

import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.sink.Sink;

/** The sink {@code rocketmq}. */
public final class RocketMqSinkFactory implements SinkFactory<RocketMqSinkSettings> {
  @Override
  public String name() {
    return "rocketmq";
  }

  @Override
  public Class<RocketMqSinkSettings> settingsType() {
    return RocketMqSinkSettings.class;
  }

  @Override
  public Sink create(RocketMqSinkSettings settings, FactoryContext context) {
    return new RocketMqSink(settings, context.writerFor("jsonl"));
  }
}
