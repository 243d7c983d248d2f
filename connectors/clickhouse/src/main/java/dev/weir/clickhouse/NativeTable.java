package dev.weir.clickhouse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.Write;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A table's columns, typed for records of one type. */
record NativeTable(
    TableDefinition definition,
    Map<String, TargetColumn> columns,
    Type.Struct struct,
    boolean ignoresUnknownFields,
    @Nullable ShardKey shardKey,
    @Nullable ChangeLayout changeLayout)
    implements Table<NativeBlock> {
  /** Throws if the records declare a field whose column has an unsupported type. */
  static NativeTable of(
      TableDefinition definition,
      Type.Struct recordType,
      ClickHouseSettings settings,
      @Nullable ChangeLayout changeLayout) {
    List<TableDefinition.Entry> all = definition.columns();
    Map<String, TargetColumn> columns = new LinkedHashMap<>();
    all.stream()
        .collect(
            groupingBy(entry -> fieldName(entry, all, recordType), LinkedHashMap::new, toList()))
        .forEach((name, group) -> columns.put(name, column(name, group, recordType)));
    Type.Struct struct =
        new Type.Struct(columns.values().stream().map(TargetColumn::asField).toList(), false);
    String shardBy = settings.shardBy();
    ShardKey shardKey =
        shardBy == null ? null : ShardSelector.of(shardBy, columns, settings.allShards());
    return new NativeTable(
        definition, columns, struct, settings.ignoreUnknownFields(), shardKey, changeLayout);
  }

  @Override
  public BlockBuilder<NativeBlock> newBuilder(Type.Struct used) {
    return new NativeBlockBuilder(definition, used, columns);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof NativeTable that
        && definition.columns().equals(that.definition.columns())
        && struct.equals(that.struct);
  }

  @Override
  public int hashCode() {
    return definition.columns().hashCode();
  }

  /** The arrays {@code n.a} and {@code n.b} are one field {@code n}, unless records name them. */
  private static String fieldName(
      TableDefinition.Entry entry, List<TableDefinition.Entry> all, Type.Struct recordType) {
    int dot = entry.name().indexOf('.');
    if (dot <= 0
        || !entry.type().startsWith("Array(")
        || NativeTypes.fieldOf(recordType, entry.name()) != null) {
      return entry.name();
    }
    String prefix = entry.name().substring(0, dot);
    return all.stream().anyMatch(other -> other.name().equals(prefix)) ? entry.name() : prefix;
  }

  private static TargetColumn column(
      String name, List<TableDefinition.Entry> group, Type.Struct recordType) {
    Type declared = NativeTypes.fieldOf(recordType, name);
    Type fieldType = Objects.requireNonNullElse(declared, Type.ANY);
    TableDefinition.Entry first = group.getFirst();
    try {
      return first.name().equals(name)
          ? new TargetColumn(
              name, NativeTypes.of(first.type(), fieldType), first.hasDefault(), Map.of())
          : nested(name, group, NativeTypes.elementOf(fieldType));
    } catch (WeirException unsupported) {
      if (declared != null) {
        throw unsupported.within(name);
      }
      String reason = requireNonNull(unsupported.field(ErrorField.REASON));
      NativeType placeholder =
          NativeType.composite(first.type(), Type.ANY, _ -> new UnsupportedColumn(reason));
      return new TargetColumn(name, placeholder, true, Map.of());
    }
  }

  /** Arrays that a closed struct does not name are left to the server, like any other column. */
  private static TargetColumn nested(String name, List<TableDefinition.Entry> group, Type element) {
    boolean closed = element instanceof Type.Struct struct && !struct.open();
    Map<String, NativeType> members = new LinkedHashMap<>();
    for (TableDefinition.Entry entry : group) {
      String member = entry.name().substring(name.length() + 1);
      Type declared = NativeTypes.fieldOf(element, member);
      if (declared != null || !closed) {
        String type = SqlExpression.parse(entry.type()).arguments().getFirst();
        members.put(member, NativeTypes.of(type, Objects.requireNonNullElse(declared, Type.ANY)));
      }
    }
    boolean hasDefault = group.stream().anyMatch(TableDefinition.Entry::hasDefault);
    NativeType type = NativeTypes.array(NativeTypes.tuple("Nested", members));
    return new TargetColumn(name, type, hasDefault, members);
  }

  /** The builder for an unsupported type. It fails only if a record has a value for it. */
  private record UnsupportedColumn(String reason) implements ColumnBuilder, Write.OfObject {
    @Override
    public void write(Object value) {
      throw Errors.SCHEMA_MISMATCH.because(reason);
    }

    @Override
    public void writeBlank() {}

    @Override
    public void truncate(int count) {}

    @Override
    public ColumnData seal() {
      return TupleColumn.dataOf(FieldNames.of(List.of()), List.of());
    }
  }
}
