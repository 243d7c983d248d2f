package dev.weir.clickhouse;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.RecoveryHint;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.Table;
import dev.weir.api.type.Type;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** The servers of a sink during one run. */
final class ClickHouseConnection implements SinkConnection<NativeBlock> {
  private static final System.Logger LOG = System.getLogger(ClickHouseSink.class.getName());

  private final ClickHouseSettings settings;
  private final Type.Struct recordType;
  private final Http http;
  private final List<List<ClickHouseReplica>> shards;
  private final AtomicBoolean warned = new AtomicBoolean();

  ClickHouseConnection(ClickHouseSettings settings, Type.Struct recordType) {
    this.settings = settings;
    this.recordType = recordType;
    this.http = new Http(settings);
    this.shards = settings.allShards().stream().map(this::replicasOf).toList();
  }

  @Override
  public Table<NativeBlock> describe() {
    TableDefinition definition = firstAnswer();
    if (definition.ignoresTokens() && warned.compareAndSet(false, true)) {
      LOG.log(
          System.Logger.Level.WARNING,
          "The ClickHouse table {0} has no deduplication window of its own, so a batch that is"
              + " resent after a lost reply may be stored twice. On a MergeTree table, set"
              + " non_replicated_deduplication_window.",
          settings.table());
    }
    try {
      return new NativeTable(definition, recordType, settings);
    } catch (WeirException e) {
      throw e.with(ErrorField.RESOURCE, settings.table());
    }
  }

  @Override
  public List<List<Replica<NativeBlock>>> shards() {
    return shards.stream().map(List::<Replica<NativeBlock>>copyOf).toList();
  }

  @Override
  public int writesInFlight() {
    return settings.writesInFlight();
  }

  @Override
  public void close() {
    http.close();
  }

  private List<ClickHouseReplica> replicasOf(ClickHouseSettings.Shard shard) {
    return shard.replicas().stream()
        .map(url -> new ClickHouseReplica(url, http, settings))
        .toList();
  }

  /** If none answers, an outage comes first: that server may have the table when it is back. */
  private TableDefinition firstAnswer() {
    RuntimeException failure = null;
    for (ClickHouseReplica replica : shards.stream().flatMap(List::stream).toList()) {
      try {
        return replica.describe();
      } catch (RuntimeException e) {
        if (failure == null
            || (e instanceof WeirException coded
                && coded.descriptor().hint() == RecoveryHint.BACKOFF)) {
          failure = e;
        }
      }
    }
    throw requireNonNull(failure);
  }
}
