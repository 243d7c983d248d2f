package dev.weir.clickhouse;

import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.sink.Sink;

/** The {@code clickhouse} sink of pipeline files. */
public final class ClickHouseSinkFactory implements SinkFactory<ClickHouseSettings> {
  @Override
  public String name() {
    return "clickhouse";
  }

  @Override
  public Class<ClickHouseSettings> settingsType() {
    return ClickHouseSettings.class;
  }

  @Override
  public Sink create(ClickHouseSettings settings, FactoryContext context) {
    return new ClickHouseSink(settings);
  }
}
