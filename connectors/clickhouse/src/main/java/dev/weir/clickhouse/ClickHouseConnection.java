package dev.weir.clickhouse;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.RecoveryHint;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.type.Type;
import dev.weir.toolkit.net.BlockingHttpClient;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** The servers of a sink during one run. */
final class ClickHouseConnection implements SinkConnection<NativeBlock> {
  private static final System.Logger LOG = System.getLogger(ClickHouseSink.class.getName());
  private static final int MAX_REPLY_BYTES = 8 << 20;

  private final ClickHouseSettings settings;
  private final Type.Struct recordType;
  private final boolean isChangeStream;
  private final BlockingHttpClient http;
  private final List<List<ClickHouseReplica>> shards;
  private final AtomicBoolean warned = new AtomicBoolean();

  ClickHouseConnection(ClickHouseSettings settings, SinkContext context) {
    this.settings = settings;
    this.recordType = context.recordType();
    this.isChangeStream = context.isChangeStream();
    this.http =
        new BlockingHttpClient(settings.effectiveTls(), settings.connectTimeout(), MAX_REPLY_BYTES);
    this.shards = settings.allShards().stream().map(this::replicasOf).toList();
  }

  /** Queries every shard, because no rows can be delivered while one has no live replica. */
  @Override
  public Table<NativeBlock> describe() {
    TableDefinition definition =
        shards.stream()
            .map(shard -> fromAnyReplica(shard, ClickHouseReplica::describe))
            .toList()
            .getFirst();
    ReplacingColumns replacing = isChangeStream ? ReplacingColumns.of(definition) : null;
    if (replacing == null && definition.ignoresTokens() && warned.compareAndSet(false, true)) {
      LOG.log(
          System.Logger.Level.WARNING,
          "The ClickHouse table {0} has no deduplication window of its own, so a batch that is"
              + " resent after a lost reply may be stored twice. On a MergeTree table, set"
              + " non_replicated_deduplication_window.",
          settings.table());
    }
    try {
      ChangeLayout layout =
          replacing == null
              ? null
              : replacing.layout(
                  definition,
                  fromAnyReplica(replica -> replica.columnsWithFlag("is_in_sorting_key")),
                  fromAnyReplica(replica -> replica.columnsWithFlag("is_in_partition_key")));
      return NativeTable.of(definition, recordType, settings, layout);
    } catch (WeirException e) {
      throw e.with(ErrorField.RESOURCE, settings.table());
    }
  }

  @Override
  public List<List<Replica<NativeBlock>>> shards() {
    return shards.stream().map(List::<Replica<NativeBlock>>copyOf).toList();
  }

  @Override
  public boolean replacesByKey() {
    return fromAnyReplica(ClickHouseReplica::describe).engine().endsWith("ReplacingMergeTree");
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
        .map(url -> new ClickHouseReplica(url, http, settings, isChangeStream))
        .toList();
  }

  private <T> T fromAnyReplica(Function<ClickHouseReplica, T> query) {
    return fromAnyReplica(shards.getFirst(), query);
  }

  /**
   * Returns the first replica's answer. If all fail, it prefers to throw an outage, because that
   * server may have the table once it is back.
   */
  private static <T> T fromAnyReplica(
      List<ClickHouseReplica> shard, Function<ClickHouseReplica, T> query) {
    RuntimeException failure = null;
    for (ClickHouseReplica replica : shard) {
      try {
        return query.apply(replica);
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
