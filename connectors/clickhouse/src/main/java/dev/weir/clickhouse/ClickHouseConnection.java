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
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** The servers of a sink during one run. */
final class ClickHouseConnection implements SinkConnection<NativeBlock> {
  private static final System.Logger LOG = System.getLogger(ClickHouseSink.class.getName());

  private final ClickHouseSettings settings;
  private final Type.Struct recordType;
  private final boolean isChangeStream;
  private final Http http;
  private final List<List<ClickHouseReplica>> shards;
  private final AtomicBoolean warned = new AtomicBoolean();

  ClickHouseConnection(ClickHouseSettings settings, SinkContext context) {
    this.settings = settings;
    this.recordType = context.recordType();
    this.isChangeStream = context.isChangeStream();
    this.http = new Http(settings);
    this.shards = settings.allShards().stream().map(this::replicasOf).toList();
  }

  /** Every shard is asked, since rows cannot flow while one of them has no replica up. */
  @Override
  public Table<NativeBlock> describe() {
    TableDefinition definition =
        shards.stream()
            .map(shard -> firstAnswer(shard, ClickHouseReplica::describe))
            .toList()
            .getFirst();
    Replacing replacing = isChangeStream ? Replacing.of(definition) : null;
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
                  firstAnswer(replica -> replica.columnsThat("is_in_sorting_key")),
                  firstAnswer(replica -> replica.columnsThat("is_in_partition_key")));
      return new NativeTable(definition, recordType, settings, layout);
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
    return firstAnswer(ClickHouseReplica::describe).engine().endsWith("ReplacingMergeTree");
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

  private <T> T firstAnswer(Function<ClickHouseReplica, T> question) {
    return firstAnswer(shards.getFirst(), question);
  }

  /** If none answers, an outage comes first: that server may have the table when it is back. */
  private static <T> T firstAnswer(
      List<ClickHouseReplica> shard, Function<ClickHouseReplica, T> question) {
    RuntimeException failure = null;
    for (ClickHouseReplica replica : shard) {
      try {
        return question.apply(replica);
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
