package dev.weir.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.ConnectorContext;
import dev.weir.api.source.Change;
import dev.weir.api.source.Change.Operation;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.Rereadable;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.api.type.Row;
import dev.weir.testkit.MemorySource;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A random history of one or two small tables, as a source that can also give a key's present row.
 */
final class ChangingTables implements Source, Rereadable, Rereadable.CurrentRows {
  static final List<String> NAMES = List.of("orders", "customers");

  private static final int KEYS = 5;

  private final List<String> names;
  private final MemorySource source;
  private final List<Entry> history = new ArrayList<>();
  private final Map<String, Map<Row, String>> present = new HashMap<>();

  /** A change, whose version is its offset, and the payload of its row if it has one. */
  record Entry(Change change, @Nullable String row) {}

  ChangingTables(World world, MemorySource source, int count) {
    this.names = NAMES.subList(0, count);
    this.source = source;
    names.forEach(table -> add(Operation.SNAPSHOT, table, Row.of("key", 0L)));
    for (int left = world.random.nextInt(45); left > 0; left--) {
      String table = world.anyOf(names);
      Row key = Row.of("key", world.random.nextLong(KEYS));
      if (world.oneIn(25)) {
        add(Operation.TRUNCATE, table, Row.of());
      } else if (!rowsOf(table).containsKey(key)) {
        add(Operation.INSERT, table, key);
      } else {
        add(world.oneIn(3) ? Operation.DELETE : Operation.UPDATE, table, key);
      }
    }
  }

  List<Entry> history() {
    return history;
  }

  /** What a replay sends in place of the change at this offset: its key's present row. */
  Entry presentOf(long offset) {
    Change old = history.get((int) offset).change;
    String row = rowsOf(old.table()).get(old.key());
    Operation operation = row == null ? Operation.DELETE : Operation.UPDATE;
    return new Entry(new Change(operation, old.table(), old.key(), history.size()), row);
  }

  private void add(Operation operation, String table, Row key) {
    String row = operation.hasRow() ? Outcome.payloadId(0, history.size()) : null;
    if (operation == Operation.TRUNCATE) {
      rowsOf(table).clear();
    } else {
      rowsOf(table).compute(key, (_, _) -> row);
    }
    Change change = new Change(operation, table, key, history.size());
    history.add(new Entry(change, row));
    source.addChange(change, row);
  }

  private Map<Row, String> rowsOf(String table) {
    return present.computeIfAbsent(table, _ -> new HashMap<>());
  }

  @Override
  public SourceConnection connect(SourceContext context) {
    return source.connect(context);
  }

  @Override
  public boolean isFinite() {
    return true;
  }

  @Override
  public boolean isChangeStream() {
    return true;
  }

  @Override
  public String description() {
    return "tables";
  }

  @Override
  public CurrentRows openCurrentRows(ConnectorContext context) {
    return this;
  }

  @Override
  public List<String> tables() {
    return names;
  }

  @Override
  public Payload current(Payload failed) {
    Entry entry = presentOf(failed.offset());
    ByteBuffer value = entry.row == null ? null : ByteBuffer.wrap(entry.row.getBytes(UTF_8));
    return new PresentRow(failed.lane(), failed.offset(), value, entry.change);
  }

  @Override
  public void close() {}

  private record PresentRow(Lane lane, long offset, @Nullable ByteBuffer value, Change change)
      implements Payload {}
}
