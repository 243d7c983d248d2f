package dev.weir.csv;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.format.RowFormat;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.toolkit.cache.LruCache;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Puts each field of a row in its column. A field that has none is a record error. */
final class CsvRowEncoder implements RowFormat.Encoder {
  static final String LIST_ALL_FIELDS =
      "List all fields in the format's columns, or drop this one in a step.";

  private static final int MAX_MAPPING_BYTES = 4 << 20;

  private final AtomicReference<@Nullable FieldNames> sharedColumns;
  private final boolean columnsAreRecordKeys;
  private final CellWriter cells;
  private final LruCache<FieldNames, Mapping> mappings =
      new LruCache<>(Integer.MAX_VALUE, MAX_MAPPING_BYTES, Mapping::bytes);
  private @Nullable Mapping last;

  /** For each column, the index of its field, or -1. */
  private record Mapping(FieldNames fields, FieldNames columns, int[] sources) {
    long bytes() {
      return fields.weight() + (long) Integer.BYTES * sources.length;
    }
  }

  /**
   * @param sharedColumns if it holds null, the first row of any worker sets it
   * @param columnsAreRecordKeys whether the columns are the keys of a schemaless row. A similar key
   *     of a later row may then be a different field.
   */
  CsvRowEncoder(
      AtomicReference<@Nullable FieldNames> sharedColumns,
      boolean columnsAreRecordKeys,
      CellWriter cells) {
    this.columnsAreRecordKeys = columnsAreRecordKeys;
    this.sharedColumns = sharedColumns;
    this.cells = cells;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Rows with the same fields share their names.
  public void encode(Row row) {
    if (last == null || last.fields != row.names()) {
      last = mappings.computeIfAbsent(row.names(), () -> mapToColumns(row.names()));
    }
    Mapping mapping = last;
    for (int i = 0; i < mapping.sources.length; i++) {
      int source = mapping.sources[i];
      cells.write(mapping.columns, i, source < 0 ? null : row.valueAt(source));
    }
  }

  private Mapping mapToColumns(FieldNames fields) {
    if (fields.asList().isEmpty() && sharedColumns.get() == null) {
      throw Errors.FIELD_MISSING.because("the record has no fields to make a header from");
    }
    sharedColumns.compareAndSet(null, fields);
    FieldNames columns = requireNonNull(sharedColumns.get());
    int[] sources = columns.asList().stream().mapToInt(fields::indexOf).toArray();
    for (String field : fields.asList()) {
      if (columns.indexOf(field) < 0) {
        sources[freeColumnFor(field, columns, sources)] = fields.indexOf(field);
      }
    }
    return new Mapping(fields, columns, sources);
  }

  private int freeColumnFor(String field, FieldNames columns, int[] sources) {
    String wanted = Field.bindingName(field);
    for (int i = 0; i < sources.length; i++) {
      String column = columns.asList().get(i);
      if (sources[i] < 0 && Field.bindingName(column).equals(wanted)) {
        if (columnsAreRecordKeys && !Field.areSameWords(field, column)) {
          throw Errors.FIELD_UNKNOWN
              .because("a column has another spelling of this name, and may be another field")
              .with(ErrorField.VALUE, column)
              .with(
                  ErrorField.REMEDY,
                  "List the format's columns: one spelling if they are one field, or else both.")
              .withinKey(field);
        }
        return i;
      }
    }
    throw Errors.FIELD_UNKNOWN
        .because("the output has no column for this field")
        .with(ErrorField.REMEDY, LIST_ALL_FIELDS)
        .withinKey(field);
  }
}
