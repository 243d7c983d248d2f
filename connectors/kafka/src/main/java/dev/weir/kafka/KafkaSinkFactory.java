package dev.weir.kafka;

import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.sink.Sink;

/** The sink {@code kafka}. */
public final class KafkaSinkFactory implements SinkFactory<KafkaSinkSettings> {
  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public Class<KafkaSinkSettings> settingsType() {
    return KafkaSinkSettings.class;
  }

  @Override
  public Sink create(KafkaSinkSettings settings, FactoryContext context) {
    return new KafkaSink(settings, context.writerFor("jsonl"));
  }
}
