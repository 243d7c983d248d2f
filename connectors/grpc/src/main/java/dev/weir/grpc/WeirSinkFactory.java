package dev.weir.grpc;

import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.sink.Sink;

/** The sink {@code weir}. */
public final class WeirSinkFactory implements SinkFactory<WeirSinkSettings> {
  @Override
  public String name() {
    return "weir";
  }

  @Override
  public Class<WeirSinkSettings> settingsType() {
    return WeirSinkSettings.class;
  }

  @Override
  public Sink create(WeirSinkSettings settings, FactoryContext context) {
    return new WeirSink(settings);
  }
}
