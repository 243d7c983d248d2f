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
final class NativeTable implements Table<NativeBlock> {
  private final TableDefinition definition;
  private final boolean ignoresUnknownFields;
  private final Map<String, TargetColumn> columns = new HashMap<>();
  private final Type.Struct struct;
  private final @Nullable ShardKey shardKey;
  private final @Nullable ChangeLayout changeLayout;

  NativeTable(
      TableDefinition definition,
      Type.Struct recordType,
      ClickHouseSettings settings,
      @Nullable ChangeLayout changeLayout) {
    this.changeLayout = changeLayout;
    List<TargetColumn> all = TargetColumns.of(definition.columns(), recordType);
    all.forEach(column -> columns.put(column.name(), column));
    this.definition = definition;
    this.ignoresUnknownFields = settings.ignoreUnknownFields();
    this.struct = new Type.Struct(all.stream().map(TargetColumn::asField).toList(), false);
    this.shardKey =
        settings.shardBy() == null
            ? null
            : ShardSelector.of(settings.shardBy(), columns, settings.allShards());
  }

  @Override
  public Type.Struct struct() {
    return struct;
  }

  @Override
  public boolean ignoresUnknownFields() {
    return ignoresUnknownFields;
  }

  @Override
  public BlockBuilder<NativeBlock> newBuilder(Type.Struct used) {
    return new NativeBlockBuilder(definition, used, columns);
  }

  @Override
  public @Nullable ShardKey shardKey() {
    return shardKey;
  }

  @Override
  public @Nullable ChangeLayout changeLayout() {
    return changeLayout;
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
