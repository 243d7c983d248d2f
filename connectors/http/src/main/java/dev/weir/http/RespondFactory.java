package dev.weir.http;

import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.sink.Sink;
import dev.weir.toolkit.request.ReplySink;

/** The sink {@code respond}. */
public final class RespondFactory implements SinkFactory<RespondFactory.NoSettings> {
  /** The reply is always JSON, and waits for no batch to fill. */
  public record NoSettings() {}

  @Override
  public String name() {
    return "respond";
  }

  @Override
  public Class<NoSettings> settingsType() {
    return NoSettings.class;
  }

  @Override
  public Sink create(NoSettings settings, FactoryContext context) {
    return ReplySink.respond(context.writerFor("jsonl"));
  }
}
