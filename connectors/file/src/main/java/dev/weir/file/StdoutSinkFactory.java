package dev.weir.file;

import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Sink;

/** The sink {@code stdout}. */
public final class StdoutSinkFactory implements SinkFactory<StdoutSettings> {
  @Override
  public String name() {
    return "stdout";
  }

  @Override
  public Class<StdoutSettings> settingsType() {
    return StdoutSettings.class;
  }

  @Override
  public Sink create(StdoutSettings settings, FactoryContext context) {
    RowFormat format = settings.format();
    return new StdoutSink(format == null ? context.writerFor("jsonl") : format, settings.batch());
  }
}
