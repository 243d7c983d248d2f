package dev.weir.simulation;

import dev.weir.api.error.Errors;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testkit.SinkScript;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A sink of a random layout, whose table refuses bad rows and large blocks, and is altered. */
final class SimulatedTable {
  private static final int MAX_BLOCK_ROWS = 16;

  final ScriptedSink sink = new ScriptedSink();
  final int shards;
  final boolean writesInOrder;

  private final World world;
  private final List<Field> columns;
  private final @Nullable String key;
  private final SinkScript script;
  private final FaultyServer server;
  private final Set<String> tried = new HashSet<>();
  private final Set<String> refused = new HashSet<>();
  private boolean unreadable;

  /** {@code key} is null for a sink that appends. */
  SimulatedTable(
      World world,
      List<Field> columns,
      @Nullable String key,
      @Nullable String shardKey,
      Predicate<Row> bad) {
    this.world = world;
    this.columns = new ArrayList<>(columns);
    this.key = key;
    this.script = randomRejections(world, bad);
    this.shards = world.random.nextInt(1, 3);
    this.writesInOrder = world.oneIn(2);
    int replicas = world.random.nextInt(1, 4);
    int writesInFlight = writesInOrder ? 1 : 3;
    this.server = new FaultyServer(world, this::answer, replicas, writesInFlight);
    sink.columns(columns.toArray(Field[]::new))
        .shards(shards, replicas, shardKey)
        .writesInFlight(writesInFlight)
        .batching(randomBatching(world))
        .always(server);
    if (key != null) {
      sink.keyedBy(key);
    }
  }

  /** A script that reports bad rows in one of the three ways that sinks have. */
  static SinkScript randomRejections(World world, Predicate<Row> bad) {
    return world.anyOf(
        List.of(
            SinkScript.rejectRows(bad),
            SinkScript.rejectBatchesWith(bad),
            SinkScript.nameFirstOf(bad)));
  }

  static Batching randomBatching(World world) {
    RandomGenerator random = world.random;
    return new Batching(
        random.nextInt(1, 30), random.nextInt(500, 20_000), Duration.ofMillis(random.nextInt(200)));
  }

  void injectFaults() {
    if (unreadable ? world.oneIn(30) : world.injects(Fault.TABLE_UNREADABLE)) {
      unreadable = !unreadable;
      sink.failToDescribe(unreadable ? Faults.outage() : null);
    }
  }

  void widen(String column, Type type) {
    columns.replaceAll(
        old ->
            old.name().equals(column)
                ? new Field(column, type, old.nullable(), old.optional())
                : old);
    sink.columns(columns.toArray(Field[]::new));
  }

  boolean hasKeyOf(Row row) {
    return key != null && sink.column(key).contains(row.get(key));
  }

  boolean isSearching() {
    return server.isSearching();
  }

  /** It may refuse a block's size once, even if it has stored the block and lost the reply. */
  private WriteResult answer(SinkScript.Call call) {
    int rows = call.rows().size();
    if (rows > 0 && tried.add(call.token()) && world.injects(Fault.TABLE_ALTERED)) {
      columns.add(Field.of("added" + columns.size(), Type.TEXT).orAbsent());
      sink.columns(columns.toArray(Field[]::new));
      return new WriteResult.TableChanged(Errors.SCHEMA_MISMATCH.because("simulated"));
    }
    boolean tooLarge =
        rows > MAX_BLOCK_ROWS
            || (rows > 1 && world.injects(Fault.BLOCK_TOO_LARGE) && refused.add(call.token()));
    return tooLarge ? WriteResult.Split.inHalves(rows) : script.answer(call);
  }
}
