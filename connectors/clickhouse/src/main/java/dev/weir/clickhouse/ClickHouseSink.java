package dev.weir.clickhouse;

import dev.weir.api.config.Connector;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.toolkit.sink.Destinations;
import java.util.Set;

/**
 * Writes to a ClickHouse table over HTTP, in the Native format with LZ4. Records' fields bind to
 * the table's columns by name.
 */
public final class ClickHouseSink implements Sink {
  private final ClickHouseSettings settings;

  @Connector("clickhouse")
  public ClickHouseSink(ClickHouseSettings settings) {
    this.settings = settings;
  }

  /** A table in the default database of one server, as the user {@code default}. */
  public static ClickHouseSink of(String url, String table) {
    return new ClickHouseSink(ClickHouseSettings.builder().url(url).table(table).build());
  }

  @Override
  public SinkConnection<?> connect(SinkContext context) {
    return new ClickHouseConnection(settings, context);
  }

  @Override
  public boolean appliesChanges() {
    return true;
  }

  @Override
  public Batching batching() {
    return settings.batch();
  }

  @Override
  public Set<String> destinations() {
    return Destinations.of(
        description(),
        settings.allShards().stream().flatMap(shard -> shard.replicas().stream()).toList());
  }

  @Override
  public String description() {
    String database = settings.database();
    return "clickhouse:" + (database == null ? "" : database + ".") + settings.table();
  }
}
