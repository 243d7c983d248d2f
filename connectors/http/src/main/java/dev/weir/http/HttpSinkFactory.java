package dev.weir.http;

import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.sink.Sink;

/** The sink {@code http}. */
public final class HttpSinkFactory implements SinkFactory<HttpSinkSettings> {
  @Override
  public String name() {
    return "http";
  }

  @Override
  public Class<HttpSinkSettings> settingsType() {
    return HttpSinkSettings.class;
  }

  @Override
  public Sink create(HttpSinkSettings settings, FactoryContext context) {
    return new HttpSink(settings, context.writerFor("jsonl"));
  }
}
