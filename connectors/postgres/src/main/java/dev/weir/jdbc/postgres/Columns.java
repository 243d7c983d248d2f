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

/** The columns of a table's rows at one time, and how to read them. Immutable. */
final class Columns implements Preamble {
  static final Row NO_KEY = Row.of();

  private final List<Column> all;
  private final int[] keyIndexes;
  private final FieldNames keyNames;
  private final List<Read.OfObject<Cells>> keyReads;
  private final InputSchema<Cells> schema;

  record Column(String name, ColumnType type, boolean inKey) {}

  Columns(List<Column> all) {
    this.all = all;
    keyIndexes = IntStream.range(0, all.size()).filter(i -> all.get(i).inKey).toArray();
    List<Column> key = all.stream().filter(Column::inKey).toList();
    keyNames = FieldNames.of(key.stream().map(Column::name).toList());
    keyReads = key.stream().map(column -> column.type.plain()).toList();
    schema =
        new InputSchema<>(new Read.Fields<>(all.stream().map(Columns::memberOf).toList()), notes());
  }

  /** The columns that a stored payload's decoding notes describe, or null if those are damaged. */
  static @Nullable Columns ofNotes(Map<String, String> notes) {
    try {
      return parse(notes);
    } catch (IllegalArgumentException | IndexOutOfBoundsException _) {
      return null;
    }
  }

  private static Columns parse(Map<String, String> notes) {
    List<Column> all = new ArrayList<>();
    while (notes.containsKey(noteName(all.size()))) {
      String[] words = requireNonNull(notes.get(noteName(all.size()))).split(" ", 5);
      ColumnType type =
          new ColumnType(words[0], Integer.parseInt(words[1]), Integer.parseInt(words[2]));
      all.add(new Column(words[4], type, words[3].equals("key")));
    }
    return new Columns(all);
  }

  List<Column> all() {
    return all;
  }

  InputSchema<Cells> schema() {
    return schema;
  }

  /** The type of the rows that {@link #schema()} reads. */
  Type.Struct struct() {
    return new Type.Struct(
        all.stream().map(each -> Field.of(each.name, each.type.plain().type()).orNull()).toList(),
        false);
  }

  FieldNames keyNames() {
    return keyNames;
  }

  /** The positions of the key's columns. The caller does not change them. */
  int[] keyIndexes() {
    return keyIndexes;
  }

  /** Reads the key of the row at whose start the cursor is. */
  Row keyOf(Cells cells) {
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

  /** A value that its type does not have fails when the row is decoded. Until then it is text. */
  private @Nullable Object keyValue(Cells cells, int position) {
    try {
      return keyReads.get(position).read().apply(cells);
    } catch (WeirException _) {
      return cells.asText();
    }
  }

  /** Every column is nullable, since changes do not say which are. */
  private static Read.Member<Cells> memberOf(Column column) {
    return new Read.Member<>(
        column.name,
        new Read.Union<>(
            cells -> cells.advance() ? 1 : 0, List.of(new Read.Null<>(), column.type.read())));
  }

  private Map<String, String> notes() {
    Map<String, String> notes = new HashMap<>();
    for (Column column : all) {
      ColumnType type = column.type;
      notes.put(
          noteName(notes.size()),
          String.join(
              " ",
              type.name(),
              Integer.toString(type.modifier()),
              Integer.toString(type.dimensions()),
              column.inKey ? "key" : "value",
              column.name));
    }
    return notes;
  }

  private static String noteName(int index) {
    return "column." + (index + 1);
  }
}
