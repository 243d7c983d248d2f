package dev.weir.engine.errors;

import dev.weir.api.sink.Table;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.toolkit.text.ValueText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Error records as a table, with a column for each of the main keys of {@link ErrorRows}. */
public final class ErrorTable {
  private static final List<String> NESTED = List.of("position", "headers", "original", "current");

  /** The type of the records that an error destination is given. */
  public static final Type.Struct STRUCT =
      Type.Struct.of(
          Field.of("format_version", Type.INT32),
          Field.of("id", Type.TEXT),
          Field.of("payload_id", Type.TEXT),
          Field.of("pipeline", Type.TEXT),
          Field.of("pipeline_hash", Type.TEXT),
          Field.of("time", new Type.Timestamp(3)),
          Field.of("stage", Type.TEXT),
          Field.of("sink", Type.TEXT).orNull(),
          Field.of("code", Type.TEXT),
          Field.of("explanation", Type.TEXT),
          Field.of("field", Type.TEXT).orNull(),
          Field.of("position", Type.ANY),
          Field.of("child", Type.INT32),
          Field.of("replays", Type.INT32),
          Field.of("headers", Type.ANY),
          Field.of("original", Type.ANY).orNull(),
          Field.of("current", Type.ANY).orNull());

  private static final FieldNames COLUMNS =
      FieldNames.of(STRUCT.fields().stream().map(Field::name).toList());

  private ErrorTable() {}

  /** Fits a stored record to its destination. In a table, nested values become JSON text. */
  public static Row fit(Row record, Table<?> destination) {
    if (destination.struct().fields().isEmpty()) {
      return record;
    }
    // The other keys serve only a replay, which does not read tables.
    @Nullable Object[] values = new Object[COLUMNS.size()];
    for (int i = 0; i < values.length; i++) {
      String name = COLUMNS.asList().get(i);
      Object value = record.get(name);
      values[i] = value != null && NESTED.contains(name) ? ValueText.of(value) : value;
    }
    return Row.wrap(COLUMNS, values);
  }
}
