package dev.weir.jdbc;

import dev.weir.api.Secret;
import dev.weir.api.config.Connector;
import dev.weir.api.factory.FactoryContext;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.RowSink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import java.util.Set;

/** Inserts or upserts rows into a SQLite or PostgreSQL table, one transaction per batch. */
public final class JdbcSink implements RowSink {

  private final JdbcSettings settings;
  private final Dialect dialect;

  public JdbcSink(JdbcSettings settings) {
    this(settings, settings.url());
  }

  /** In a pipeline file, a relative SQLite path starts at the file's folder. */
  @Connector("jdbc")
  JdbcSink(JdbcSettings settings, FactoryContext context) {
    this(
        settings,
        Secret.from(() -> SqliteUrl.resolve(settings.url().reveal(), context.directory())));
  }

  private JdbcSink(JdbcSettings settings, Secret url) {
    this.settings = settings;
    this.dialect = Dialect.of(url);
  }

  /** Inserts into a table that exists. */
  public static JdbcSink of(String url, String table) {
    return new JdbcSink(JdbcSettings.builder().url(url).table(table).build());
  }

  @Override
  public Writer open(SinkContext context) {
    return new JdbcWriter(settings, dialect, context);
  }

  @Override
  public SinkConnection<?> connect(SinkContext context) {
    return new JdbcConnection(new JdbcWriter(settings, dialect, context), description());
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
    return dialect.destinations(description());
  }
}
