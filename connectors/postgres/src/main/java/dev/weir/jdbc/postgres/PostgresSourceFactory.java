package dev.weir.jdbc.postgres;

import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.SourceFactory;
import dev.weir.api.format.Format;
import dev.weir.api.source.Source;
import java.util.Optional;

/** The {@code postgres} source of a pipeline file. */
public final class PostgresSourceFactory implements SourceFactory<PostgresSourceSettings> {
  @Override
  public String name() {
    return "postgres";
  }

  @Override
  public Class<PostgresSourceSettings> settingsType() {
    return PostgresSourceSettings.class;
  }

  @Override
  public Source create(PostgresSourceSettings settings, FactoryContext context) {
    return new PostgresSource(settings);
  }

  @Override
  public Optional<Format> ownFormat(PostgresSourceSettings settings) {
    return Optional.of(new PostgresFormat(settings));
  }
}
