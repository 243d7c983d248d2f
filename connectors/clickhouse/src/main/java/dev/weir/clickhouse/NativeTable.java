package dev.weir.clickhouse;

import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.sink.Table;
import dev.weir.api.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
  static NativeTable of(
      TableDefinition definition,
      Type.Struct recordType,
      ClickHouseSettings settings,
      @Nullable ChangeLayout changeLayout) {
    List<TargetColumn> all = TargetColumns.of(definition.columns(), recordType);
    Map<String, TargetColumn> columns = new HashMap<>();
    all.forEach(column -> columns.put(column.name(), column));
    Type.Struct struct = new Type.Struct(all.stream().map(TargetColumn::asField).toList(), false);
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
}
