package dev.weir.testkit;

import dev.weir.api.sink.Batching;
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
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A sink in memory that answers each write as a test tells it to. The replicas of a shard share
 * their rows, and drop a write whose token they have seen. Thread-safe.
 */
public final class ScriptedSink implements Sink {
  private final Queue<SinkScript> nextScripts = new ConcurrentLinkedQueue<>();
  private final List<SinkScript.Call> calls = new ArrayList<>();
  private final List<Stored> stored = new ArrayList<>();
  private final Set<String> storedTokens = new HashSet<>();
  private volatile SinkScript script = SinkScript.ACCEPT;
  private volatile Type.Struct columns = Type.Struct.OPEN;
  private volatile @Nullable RuntimeException describeFailure;
  private volatile Batching batching = new Batching(1_000, 1 << 20, Duration.ofMillis(10));
  private volatile Topology topology = new Topology(1, 1, 1, null);
  private volatile @Nullable String key;
  private volatile Consumer<Row> storeListener = _ -> {};

  private record Stored(int shard, Row row) {}

  private record Topology(
      int shards, int replicas, int writesInFlight, Table.@Nullable ShardKey key) {}

  /** The table; any struct by default. It may change during a run. */
  public ScriptedSink columns(Field... fields) {
    columns = Type.Struct.of(fields);
    return this;
  }

  /** Rows are placed by the hash of {@code keyColumn}, or batch by batch if that is null. */
  public ScriptedSink shards(int shards, int replicas, @Nullable String keyColumn) {
    Table.ShardKey hash = keyColumn == null ? null : new HashKey(List.of(keyColumn), shards);
    topology = new Topology(shards, replicas, topology.writesInFlight, hash);
    return this;
  }

  /**
   * Makes this column the key: a row replaces the stored one with the same key, and a change stream
   * is applied. A truncate reaches the scripts as a write of no rows.
   */
  public ScriptedSink keyedBy(String column) {
    key = column;
    return this;
  }

  /** Calls the listener for each row as it is stored. */
  public ScriptedSink onStore(Consumer<Row> listener) {
    storeListener = listener;
    return this;
  }

  public ScriptedSink writesInFlight(int writes) {
    topology = new Topology(topology.shards, topology.replicas, writes, topology.key);
    return this;
  }

  public ScriptedSink batching(Batching value) {
    batching = value;
    return this;
  }

  /** Answers the next writes with these scripts, one each. */
  public ScriptedSink next(SinkScript... scripts) {
    nextScripts.addAll(List.of(scripts));
    return this;
  }

  /** Answers all other writes with this script, from now on. */
  public ScriptedSink always(SinkScript value) {
    script = value;
    return this;
  }

  /** Makes describing the table, and so connecting, fail; null ends that. */
  public ScriptedSink failToDescribe(@Nullable RuntimeException failure) {
    describeFailure = failure;
    return this;
  }

  /** The rows of all shards, in the order in which they were stored. */
  public synchronized List<Row> rows() {
    return stored.stream().map(Stored::row).toList();
  }

  public synchronized List<Row> rows(int shard) {
    return stored.stream().filter(each -> each.shard == shard).map(Stored::row).toList();
  }

  /** One field of {@link #rows()}. */
  public List<@Nullable Object> column(String name) {
    return rows().stream().<@Nullable Object>map(row -> row.get(name)).toList();
  }

  /** Every write so far, whatever its outcome. */
  public synchronized List<SinkScript.Call> calls() {
    return List.copyOf(calls);
  }

  @Override
  public SinkConnection<?> connect(SinkContext context) {
    return new Connection(topology, context.isChangeStream() ? key : null);
  }

  @Override
  public boolean appliesChanges() {
    return key != null;
  }

  @Override
  public Batching batching() {
    return batching;
  }

  @Override
  public String description() {
    return "scripted";
  }

  private WriteResult write(ScriptedCall call) {
    synchronized (this) {
      calls.add(call);
    }
    return Objects.requireNonNullElse(nextScripts.poll(), script).answer(call);
  }

  private synchronized void store(ScriptedCall call, List<Row> rows) {
    if (!storedTokens.add(call.token)) {
      return;
    }
    if (call.rows.isEmpty()) {
      stored.removeIf(each -> each.shard == call.shard);
    }
    for (Row row : rows) {
      if (key != null) {
        stored.removeIf(each -> isReplaced(each, call.shard, row));
      }
      if (!row.containsKey(ChangeLayout.DELETED)) {
        stored.add(new Stored(call.shard, row));
      }
      storeListener.accept(row);
    }
  }

  private synchronized boolean hasKeyOf(int shard, Row row) {
    return stored.stream().anyMatch(each -> isReplaced(each, shard, row));
  }

  private boolean isReplaced(Stored old, int shard, Row row) {
    return old.shard == shard && Objects.equals(old.row.get(key), row.get(key));
  }

  private final class Connection implements SinkConnection<RowBlock> {
    private final Topology runTopology;
    private final @Nullable ChangeLayout changes;

    Connection(Topology runTopology, @Nullable String keyOfChanges) {
      this.changes =
          keyOfChanges == null
              ? null
              : new ChangeLayout.ByColumns(List.of(keyOfChanges), ChangeLayout.DELETED, null);
      this.runTopology = runTopology;
    }

    @Override
    public Table<RowBlock> describe() {
      RuntimeException failure = describeFailure;
      if (failure != null) {
        throw failure;
      }
      return new ScriptedTable(
          changes == null ? columns : withDeleted(columns), runTopology.key, changes);
    }

    private static Type.Struct withDeleted(Type.Struct columns) {
      List<Field> fields = new ArrayList<>(columns.fields());
      fields.add(Field.of(ChangeLayout.DELETED, Type.BOOL).orAbsent());
      return new Type.Struct(fields, columns.open());
    }

    @Override
    public boolean replacesByKey() {
      return key != null;
    }

    @Override
    public List<List<Replica<RowBlock>>> shards() {
      return IntStream.range(0, runTopology.shards).mapToObj(this::replicas).toList();
    }

    @Override
    public int writesInFlight() {
      return runTopology.writesInFlight;
    }

    private List<Replica<RowBlock>> replicas(int shard) {
      return IntStream.range(0, runTopology.replicas)
          .<Replica<RowBlock>>mapToObj(replica -> new Server(ScriptedSink.this, shard, replica))
          .toList();
    }
  }

  private record Server(ScriptedSink sink, int shard, int replica) implements Replica<RowBlock> {
    @Override
    public String name() {
      return "replica-" + replica;
    }

    @Override
    public WriteResult write(RowBlock block, String token) {
      return sink.write(new ScriptedCall(sink, shard, replica, token, block.rows()));
    }

    @Override
    public void truncate(String target, String token) {
      sink.write(new ScriptedCall(sink, shard, replica, token, List.of()));
    }

    @Override
    public int[] mayOverwrite(RowBlock block) {
      return IntStream.range(0, block.rowCount())
          .filter(row -> sink.hasKeyOf(shard, block.row(row)))
          .toArray();
    }
  }

  private record ScriptedCall(
      ScriptedSink sink, int shard, int replica, String token, List<Row> rows)
      implements SinkScript.Call {
    @Override
    public void store(List<Row> kept) {
      sink.store(this, kept);
    }
  }

  private record ScriptedTable(
      Type.Struct struct, Table.@Nullable ShardKey shardKey, @Nullable ChangeLayout changeLayout)
      implements Table<RowBlock> {
    @Override
    public BlockBuilder<RowBlock> newBuilder(Type.Struct used) {
      return new RowTable(struct, false).newBuilder(used);
    }
  }

  private record HashKey(List<String> columns, int shards) implements Table.ShardKey {
    @Override
    public int shardOf(Row key) {
      return Math.floorMod(Objects.hashCode(key.valueAt(0)), shards);
    }
  }
}
