package dev.weir.kafka;

import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.SourceFactory;
import dev.weir.api.source.Source;

/** The source {@code kafka}. */
public final class KafkaSourceFactory implements SourceFactory<KafkaSourceSettings> {
  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public Class<KafkaSourceSettings> settingsType() {
    return KafkaSourceSettings.class;
  }

  @Override
  public Source create(KafkaSourceSettings settings, FactoryContext context) {
    return new KafkaSource(settings);
  }
}
