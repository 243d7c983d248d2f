package dev.weir.jdbc.postgres;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.WeirException;
import dev.weir.api.format.InputSchema;
import dev.weir.api.format.Read;
import dev.weir.api.source.Preamble;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One version of a table's columns, and the schema that reads its rows. Immutable. */
final class TableColumns implements Preamble {
  static final Row NO_KEY = Row.of();

  private final List<Column> all;
  private final int[] keyIndexes;
  private final FieldNames keyNames;
  private final List<Read.OfObject<CellCursor>> keyReads;
  private final InputSchema<CellCursor> schema;

  record Column(String name, SourceColumnType type, boolean inKey) {}

  TableColumns(List<Column> all) {
    this.all = all;
    keyIndexes = IntStream.range(0, all.size()).filter(i -> all.get(i).inKey).toArray();
    List<Column> key = all.stream().filter(Column::inKey).toList();
    keyNames = FieldNames.of(key.stream().map(Column::name).toList());
    keyReads = key.stream().map(column -> column.type.boxed()).toList();
    schema =
        new InputSchema<>(
            new Read.Fields<>(all.stream().map(TableColumns::memberOf).toList()), notes());
  }

  /** Rebuilds the columns from an error record's decoding notes; null if they are malformed. */
  static @Nullable TableColumns fromNotes(Map<String, String> notes) {
    List<Column> all = new ArrayList<>();
    try {
      while (notes.containsKey(noteName(all.size()))) {
        String[] words = requireNonNull(notes.get(noteName(all.size()))).split(" ", 5);
        SourceColumnType type =
            new SourceColumnType(words[0], Integer.parseInt(words[1]), Integer.parseInt(words[2]));
        all.add(new Column(words[4], type, words[3].equals("key")));
      }
      return new TableColumns(all);
    } catch (IllegalArgumentException | IndexOutOfBoundsException _) {
      return null;
    }
  }

  List<Column> all() {
    return all;
  }

  InputSchema<CellCursor> schema() {
    return schema;
  }

  /** The type of the rows that {@link #schema()} reads. */
  Type.Struct struct() {
    return new Type.Struct(
        all.stream().map(each -> Field.of(each.name, each.type.boxed().type()).orNull()).toList(),
        false);
  }

  FieldNames keyNames() {
    return keyNames;
  }

  /** The positions of the key columns. The caller must not modify the array. */
  int[] keyIndexes() {
    return keyIndexes;
  }

  /** Reads a row's key. The cursor must be at the start of the row. */
  Row keyOf(CellCursor cells) {
    @Nullable Object[] values = new Object[keyIndexes.length];
    for (int column = 0, found = 0; found < values.length; column++) {
      boolean present = cells.advance();
      if (column == keyIndexes[found]) {
        values[found] = present ? keyValue(cells, found) : null;
        found++;
      }
    }
    return Row.wrap(keyNames, values);
  }

  /** Falls back to the text of an invalid value. The error is reported when the row is decoded. */
  private @Nullable Object keyValue(CellCursor cells, int position) {
    try {
      return keyReads.get(position).read().apply(cells);
    } catch (WeirException _) {
      return cells.asText();
    }
  }

  /** Every column is nullable, because the stream does not say which columns are NOT NULL. */
  private static Read.Member<CellCursor> memberOf(Column column) {
    return new Read.Member<>(
        column.name,
        new Read.Union<>(
            cells -> cells.advance() ? 1 : 0, List.of(new Read.Null<>(), column.type.read())));
  }

  private Map<String, String> notes() {
    Map<String, String> notes = new HashMap<>();
    for (Column column : all) {
      SourceColumnType type = column.type;
      String role = column.inKey ? "key" : "value";
      String typeWords = type.name() + " " + type.modifier() + " " + type.dimensions();
      notes.put(noteName(notes.size()), typeWords + " " + role + " " + column.name);
    }
    return notes;
  }

  private static String noteName(int index) {
    return "column." + (index + 1);
  }
}
