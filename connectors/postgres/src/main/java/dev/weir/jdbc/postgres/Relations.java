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

/** The tables of a stream, each with the columns that it had at the stream's position. */
final class Relations {
  private static final byte FULL_IDENTITY = 'f';

  private final Catalog catalog;
  private final Progress progress;
  private final Map<Integer, SourceTable> tables = new HashMap<>();
  private final Map<Integer, Relation> described = new HashMap<>();

  /**
   * A table as the stream last described it.
   *
   * @param generated the positions, in the stream's rows, of the values that are left out
   */
  record Relation(SourceTable table, Columns columns, BitSet generated, Progress.Copy copy) {}

  Relations(Catalog catalog, List<SourceTable> tables, Progress progress) {
    this.catalog = catalog;
    this.progress = progress;
    tables.forEach(table -> this.tables.put((int) table.oid(), table));
  }

  /** Null for a table that is published and not read. */
  @Nullable Relation get(int oid) {
    return described.get(oid);
  }

  /** Takes in a Relation message, which comes before a table's first change and after DDL. */
  void describe(ByteBuffer message) {
    int oid = message.getInt();
    SourceTable table = tables.get(oid);
    if (table == null) {
      return;
    }
    var _ = text(message);
    var _ = text(message);
    boolean marksAllAsKey = message.get() == FULL_IDENTITY;
    List<Attribute> present = catalog.attributes(table.oid());
    List<Attribute> sent = new ArrayList<>();
    BitSet generated = new BitSet();
    int count = message.getShort();
    for (int i = 0; i < count; i++) {
      Attribute column = attributeOf(message);
      if (named(present, column.name()).filter(Attribute::isGenerated).isPresent()) {
        generated.set(i);
      } else {
        sent.add(column);
      }
    }
    // Every vacuum brings a new message, and code is generated for each instance of the columns.
    Columns columns = catalog.columns(table.name(), completed(sent, present, marksAllAsKey));
    Relation known = described.get(oid);
    if (known != null && known.columns.all().equals(columns.all())) {
      columns = known.columns;
    }
    described.put(oid, new Relation(table, columns, generated, progress.copyOf(table)));
  }

  /** The table as it is now, which is ahead of the stream. */
  SourceTable present(Relation relation) {
    return catalog.table(relation.table.name());
  }

  private static Attribute attributeOf(ByteBuffer message) {
    boolean inKey = (message.get() & 1) != 0;
    String name = text(message);
    long type = Integer.toUnsignedLong(message.getInt());
    return new Attribute(name, type, message.getInt(), 0, inKey, /* isGenerated= */ false);
  }

  /** Adds what only the catalog knows. A column that was renamed since is matched by position. */
  private static List<Attribute> completed(
      List<Attribute> sent, List<Attribute> all, boolean marksAllAsKey) {
    List<Attribute> present = all.stream().filter(column -> !column.isGenerated()).toList();
    List<Attribute> completed = new ArrayList<>();
    for (Attribute column : sent) {
      Optional<Attribute> now = named(present, column.name());
      if (now.isEmpty() && present.size() == sent.size()) {
        now = Optional.of(present.get(completed.size()));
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
