package dev.weir.binding;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Table;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Conversion;
import dev.weir.binding.conversion.ConversionErrors;
import dev.weir.binding.conversion.JacksonNames;
import dev.weir.binding.conversion.Names;
import dev.weir.binding.conversion.NamesCache;
import dev.weir.binding.conversion.RecordRows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a record's values for some columns, such as a shard key, converted to their types. */
final class KeyReader<T> implements Function<T, Row> {
  private final FieldNames names;
  private final List<Field> keys = new ArrayList<>();
  private final List<Conversion> conversions = new ArrayList<>();

  /** The key's columns and then the others, so that names bind exactly as in the encoder. */
  private final List<String> columns;

  private final NamesCache<int[]> sources;
  private final Function<T, Row> toRow;

  KeyReader(Shape<T> shape, Table<?> table, List<String> keyColumns) {
    names = FieldNames.of(keyColumns);
    Type.Struct struct = table.struct();
    List<String> all = new ArrayList<>(Names.of(struct));
    int[] indexes = Names.match(keyColumns, all);
    columns = new ArrayList<>();
    for (int i = 0; i < indexes.length; i++) {
      if (indexes[i] < 0 && !struct.open()) {
        throw Errors.SCHEMA_MISMATCH
            .because("the table has no such column")
            .within(keyColumns.get(i));
      }
      Field key =
          indexes[i] < 0
              ? Field.of(keyColumns.get(i), Type.ANY).orNull()
              : struct.fields().get(indexes[i]);
      keys.add(key);
      columns.add(key.name());
      conversions.add(Conversion.between(Type.ANY, key.type(), table.ignoresUnknownFields()));
    }
    all.removeAll(columns);
    columns.addAll(all);
    sources = new NamesCache<>(columns.size(), offered -> Names.match(columns, offered.asList()));
    toRow =
        shape.javaType() instanceof RecordType record
            ? keyComponents(record, table.ignoresUnknownFields())::read
            : Row.class::cast;
  }

  @Override
  public Row apply(T record) {
    Row row = toRow.apply(record);
    int[] indexes = sources.get(row.names());
    @Nullable Object[] values = new Object[keys.size()];
    for (int i = 0; i < values.length; i++) {
      try {
        values[i] = valueOf(i, row, indexes[i]);
      } catch (WeirException failure) {
        throw failure.within(keys.get(i).name());
      }
    }
    return Row.wrap(names, values);
  }

  private @Nullable Object valueOf(int key, Row row, int index) {
    Field column = keys.get(key);
    // An optional column would get its default, which only the server knows.
    if (index < 0 && (column.optional() || !column.nullable())) {
      throw ConversionErrors.absentValue();
    }
    Object value = index < 0 ? null : row.valueAt(index);
    if (value == null && !column.nullable()) {
      throw ConversionErrors.nullValue();
    }
    return value == null ? null : conversions.get(key).apply(value);
  }

  private RecordRows keyComponents(RecordType record, boolean dropsUnknown) {
    int[] indexes = Names.match(columns, Names.of(record.type()));
    List<JacksonNames.Named> components = new ArrayList<>();
    for (Field key : keys) {
      int index = indexes[components.size()];
      if (index < 0) {
        throw ConversionErrors.noField(key.name(), key.type());
      }
      RecordType.Component component = record.components().get(index);
      ConversionErrors.within(
          key.name(), () -> Conversion.between(component.field().type(), key.type(), dropsUnknown));
      components.add(component.named());
    }
    return RecordRows.ofComponents(components);
  }
}
