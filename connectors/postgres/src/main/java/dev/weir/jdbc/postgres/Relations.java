package dev.weir.jdbc.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.jdbc.postgres.Catalog.Attribute;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tracks the columns that each table has at the stream's current position. */
final class Relations {
  private static final byte FULL_IDENTITY = 'f';

  private final Catalog catalog;
  private final PostgresCheckpoint checkpoint;
  private final Map<Integer, SourceTable> tables = new HashMap<>();
  private final Map<Integer, Relation> described = new HashMap<>();

  /** A table as last described. The values at the {@code generated} positions are dropped. */
  record Relation(
      SourceTable table,
      TableColumns columns,
      BitSet generated,
      PostgresCheckpoint.TableState state) {}

  Relations(Catalog catalog, List<SourceTable> tables, PostgresCheckpoint checkpoint) {
    this.catalog = catalog;
    this.checkpoint = checkpoint;
    tables.forEach(table -> this.tables.put((int) table.oid(), table));
  }

  /** Returns null for a table that is published but not configured. */
  @Nullable Relation get(int oid) {
    return described.get(oid);
  }

  /** Applies a Relation message, which precedes a table's first change and follows DDL. */
  void describe(ByteBuffer message) {
    int oid = message.getInt();
    SourceTable table = tables.get(oid);
    if (table == null) {
      return;
    }
    // Skips the names of the schema and the table.
    var _ = text(message);
    var _ = text(message);
    boolean marksAllAsKey = message.get() == FULL_IDENTITY;
    List<Attribute> current = catalog.attributes(table.oid());
    List<Attribute> sent = new ArrayList<>();
    BitSet generated = new BitSet();
    int count = message.getShort();
    for (int i = 0; i < count; i++) {
      Attribute column = attributeOf(message);
      if (named(current, column.name()).filter(Attribute::isGenerated).isPresent()) {
        generated.set(i);
      } else {
        sent.add(column);
      }
    }
    // Reuse equal columns: every VACUUM causes a new message, and each instance gets its own
    // generated decoder.
    TableColumns columns = catalog.columns(table.name(), completed(sent, current, marksAllAsKey));
    Relation known = described.get(oid);
    if (known != null && known.columns.all().equals(columns.all())) {
      columns = known.columns;
    }
    described.put(oid, new Relation(table, columns, generated, checkpoint.stateOf(table)));
  }

  /** Returns the table's current definition, which may be newer than the stream's position. */
  SourceTable current(Relation relation) {
    return catalog.table(relation.table.name());
  }

  private static Attribute attributeOf(ByteBuffer message) {
    boolean inKey = (message.get() & 1) != 0;
    String name = text(message);
    long type = Integer.toUnsignedLong(message.getInt());
    return new Attribute(name, type, message.getInt(), 0, inKey, /* isGenerated= */ false);
  }

  /**
   * Adds the dimensions and key flags that only the catalog has. A column that has been renamed
   * since is matched by position.
   */
  private static List<Attribute> completed(
      List<Attribute> sent, List<Attribute> all, boolean marksAllAsKey) {
    List<Attribute> current = all.stream().filter(column -> !column.isGenerated()).toList();
    List<Attribute> completed = new ArrayList<>();
    for (Attribute column : sent) {
      Optional<Attribute> now = named(current, column.name());
      if (now.isEmpty() && current.size() == sent.size()) {
        now = Optional.of(current.get(completed.size()));
      }
      completed.add(
          new Attribute(
              column.name(),
              column.type(),
              column.modifier(),
              now.map(Attribute::dimensions).orElse(0),
              marksAllAsKey ? now.filter(Attribute::inKey).isPresent() : column.inKey(),
              /* isGenerated= */ false));
    }
    return completed;
  }

  private static Optional<Attribute> named(List<Attribute> attributes, String name) {
    return attributes.stream().filter(attribute -> attribute.name().equals(name)).findFirst();
  }

  private static String text(ByteBuffer message) {
    int start = message.position();
    int end = start;
    while (message.get(end) != 0) {
      end++;
    }
    message.position(end + 1);
    return new String(message.array(), message.arrayOffset() + start, end - start, UTF_8);
  }
}
