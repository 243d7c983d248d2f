package dev.weir.steps;

import dev.weir.api.error.Errors;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.RowBlock;
import dev.weir.api.sink.RowTable;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Two shards that apply changes by one column. It allows concurrent writes, rejects a block that
 * has a row with the field {@code bad}, and can lose replies.
 */
final class MirrorSink implements Sink, SinkConnection<RowBlock>, Table<RowBlock>, Table.ShardKey {
  final AtomicInteger repliesToLose = new AtomicInteger();
  String shardBy;
  private final String key;
  private final List<Shard> shards = List.of(new Shard(), new Shard());

  MirrorSink(String key) {
    this.key = key;
    this.shardBy = key;
  }

  List<String> rows() {
    return shards.stream().flatMap(Shard::rows).map(Row::toString).sorted().toList();
  }

  private final class Shard implements Replica<RowBlock> {
    private final Map<Object, Row> byKey = new ConcurrentHashMap<>();

    Stream<Row> rows() {
      return byKey.values().stream();
    }

    @Override
    public String name() {
      return "mirror";
    }

    @Override
    public WriteResult write(RowBlock block, String token) {
      if (block.rows().stream().anyMatch(row -> row.containsKey("bad"))) {
        return new WriteResult.SomeRowRejected(Errors.SINK_REJECTED.because("it is bad"));
      }
      for (Row row : block.rows()) {
        byKey.compute(row.get(key), (_, _) -> row.containsKey(ChangeLayout.DELETED) ? null : row);
      }
      if (repliesToLose.getAndDecrement() > 0) {
        throw Errors.RESPONSE_TIMEOUT.because("the reply is lost");
      }
      return WriteResult.WRITTEN;
    }

    @Override
    public void truncate(String target, String token) {
      byKey.clear();
    }
  }

  @Override
  public SinkConnection<? extends Block> connect(SinkContext context) {
    return this;
  }

  @Override
  public boolean appliesChanges() {
    return true;
  }

  @Override
  public Batching batching() {
    return new Batching(3, 1 << 20, Duration.ofSeconds(1));
  }

  @Override
  public String description() {
    return "mirror";
  }

  @Override
  public Table<RowBlock> describe() {
    return this;
  }

  @Override
  public List<List<Replica<RowBlock>>> shards() {
    return shards.stream().map(List::<Replica<RowBlock>>of).toList();
  }

  @Override
  public int writesInFlight() {
    return 4;
  }

  @Override
  public Type.Struct struct() {
    return Type.Struct.OPEN;
  }

  @Override
  public BlockBuilder<RowBlock> newBuilder(Type.Struct used) {
    return new RowTable(used, false).newBuilder(used);
  }

  @Override
  public ChangeLayout changeLayout() {
    return new ChangeLayout.ByColumns(List.of(key), ChangeLayout.DELETED, null);
  }

  @Override
  public ShardKey shardKey() {
    return this;
  }

  @Override
  public List<String> columns() {
    return List.of(shardBy);
  }

  @Override
  public int shardOf(Row values) {
    return values.valueAt(0).hashCode() & 1;
  }
}
