package dev.weir.jdbc;

import dev.weir.api.sink.Batching;
import dev.weir.api.sink.SimpleSink;
import dev.weir.api.sink.SinkContext;
import java.util.Set;

/**
 * Inserts rows into a SQLite or PostgreSQL table, or upserts them by key, in one transaction for
 * each batch.
 */
public final class JdbcSink extends SimpleSink {

  private final JdbcSettings settings;
  private final Dialect dialect;

  public JdbcSink(JdbcSettings settings) {
    this.settings = settings;
    this.dialect = Dialect.of(settings.url());
  }

  /** Inserts into a table that exists. */
  public static JdbcSink of(String url, String table) {
    return new JdbcSink(JdbcSettings.builder().url(url).table(table).build());
  }

  @Override
  protected Writer open(SinkContext context) {
    return new JdbcWriter(settings, dialect, context);
  }

  @Override
  public boolean appliesChanges() {
    return !settings.key().isEmpty();
  }

  @Override
  public Batching batching() {
    return settings.batch();
  }

  @Override
  public String description() {
    return dialect.name() + ":" + settings.table();
  }

  @Override
  public Set<String> destinations() {
    return dialect.destinations(settings.url(), description());
  }
}
