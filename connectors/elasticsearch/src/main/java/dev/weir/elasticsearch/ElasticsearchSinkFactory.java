package dev.weir.elasticsearch;

import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.sink.Sink;

/** The {@code elasticsearch} sink of a pipeline file. */
public class ElasticsearchSinkFactory implements SinkFactory<ElasticsearchSettings> {
  @Override
  public String name() {
    return "elasticsearch";
  }

  @Override
  public final Class<ElasticsearchSettings> settingsType() {
    return ElasticsearchSettings.class;
  }

  @Override
  public final Sink create(ElasticsearchSettings settings, FactoryContext context) {
    return new ElasticsearchSink(settings, context.writerFor("jsonl"));
  }
}
