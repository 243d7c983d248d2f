package dev.weir.binding;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Write;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes plain values to a column's writers. The values already have the column's type. */
final class PlainWriters {
  private record Column(
      String name, Write.@Nullable OrAbsent absence, Consumer<@Nullable Object> writer) {}

  private PlainWriters() {}

  static Consumer<Object> of(Write write, Type type) {
    if (write instanceof Write.Elements elements && type instanceof Type.ListOf list) {
      return list(elements, list);
    }
    if (write instanceof Write.Entries entries && type instanceof Type.MapOf map) {
      return map(entries, map);
    }
    if (write instanceof Write.Fields fields && type instanceof Type.Struct struct) {
      return struct(fields, struct);
    }
    return switch (write) {
      case Write.OfBoolean writer -> value -> writer.write((Boolean) value);
      case Write.OfLong writer -> value -> writer.write(((Number) value).longValue());
      case Write.OfDouble writer -> value -> writer.write(((Number) value).doubleValue());
      case Write.OfObject writer -> writer::write;
      default -> throw new IllegalArgumentException(write.getClass() + " cannot write a " + type);
    };
  }

  private static Consumer<@Nullable Object> of(Write write, Type type, boolean nullable) {
    if (!nullable) {
      Consumer<Object> writer = of(write, type);
      return value -> writer.accept(requireNonNull(value));
    }
    Write.OrNull orNull = (Write.OrNull) write;
    Consumer<Object> writer = of(orNull.value(), type);
    return value -> {
      if (value == null) {
        orNull.writeNull();
      } else {
        orNull.markPresent();
        writer.accept(value);
      }
    };
  }

  private static Consumer<Object> list(Write.Elements write, Type.ListOf type) {
    Consumer<@Nullable Object> element =
        of(write.element(), type.element(), type.nullableElements());
    return value -> {
      List<?> list = (List<?>) value;
      for (int i = 0; i < list.size(); i++) {
        element.accept(list.get(i));
      }
      write.end(list.size());
    };
  }

  private static Consumer<Object> map(Write.Entries write, Type.MapOf type) {
    Consumer<@Nullable Object> keys = of(write.key(), type.key(), false);
    Consumer<@Nullable Object> values = of(write.value(), type.value(), type.nullableValues());
    return value -> {
      Map<?, ?> map = (Map<?, ?>) value;
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        keys.accept(entry.getKey());
        values.accept(entry.getValue());
      }
      write.end(map.size());
    };
  }

  private static Consumer<Object> struct(Write.Fields write, Type.Struct type) {
    List<Column> columns = new ArrayList<>();
    for (Write writer : write.fields()) {
      Field field = type.fields().get(columns.size());
      Write.OrAbsent absence = field.optional() ? (Write.OrAbsent) writer : null;
      Write value = absence == null ? writer : absence.value();
      columns.add(new Column(field.name(), absence, of(value, field.type(), field.nullable())));
    }
    Column[] all = columns.toArray(Column[]::new);
    return value -> writeRow(all, (Row) value);
  }

  /** Relies on the row having its fields in the columns' order, with absent ones left out. */
  private static void writeRow(Column[] columns, Row row) {
    List<String> names = row.names().asList();
    int next = 0;
    for (Column column : columns) {
      try {
        if (column.absence != null) {
          if (next == row.size() || !names.get(next).equals(column.name)) {
            column.absence.writeAbsent();
            continue;
          }
          column.absence.markPresent();
        }
        column.writer.accept(row.valueAt(next++));
      } catch (WeirException failure) {
        throw failure.within(column.name);
      }
    }
  }
}
