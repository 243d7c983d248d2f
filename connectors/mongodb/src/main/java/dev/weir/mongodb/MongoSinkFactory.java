package dev.weir.mongodb;

import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.sink.Sink;

/** The {@code mongodb} sink of a pipeline file. */
public final class MongoSinkFactory implements SinkFactory<MongoSettings> {
  @Override
  public String name() {
    return "mongodb";
  }

  @Override
  public Class<MongoSettings> settingsType() {
    return MongoSettings.class;
  }

  @Override
  public Sink create(MongoSettings settings, FactoryContext context) {
    return new MongoSink(settings);
  }
}
