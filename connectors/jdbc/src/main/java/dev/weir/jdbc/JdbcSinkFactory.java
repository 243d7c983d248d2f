package dev.weir.jdbc;

import dev.weir.api.Secret;
import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.sink.Sink;

/** The {@code jdbc} sink of a pipeline file. */
public final class JdbcSinkFactory implements SinkFactory<JdbcSettings> {
  @Override
  public String name() {
    return "jdbc";
  }

  @Override
  public Class<JdbcSettings> settingsType() {
    return JdbcSettings.class;
  }

  @Override
  public Sink create(JdbcSettings settings, FactoryContext context) {
    Secret url = settings.url();
    return new JdbcSink(
        settings.withUrl(Secret.from(() -> SqliteUrl.resolve(url.reveal(), context.directory()))));
  }
}
