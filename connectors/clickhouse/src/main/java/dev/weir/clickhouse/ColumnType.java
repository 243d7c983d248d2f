package dev.weir.clickhouse;

import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A ClickHouse type, and how to write it.
 *
 * @param name the type that a block declares
 * @param type the values that it takes
 * @param nullableName the type that also holds nulls, if this one does not and there is one
 */
record ColumnType(
    String name,
    Type type,
    boolean nullable,
    @Nullable String nullableName,
    Function<Buffers, ColumnBuilder> factory) {

  /** A type of single values, whose builder is a {@link ColumnBuilder.Scalar}. */
  static ColumnType scalar(String name, Type type, Function<Buffer, ColumnBuilder.Scalar> factory) {
    return new ColumnType(
        name, type, false, "Nullable(" + name + ")", buffers -> factory.apply(buffers.create()));
  }

  /** A type that cannot be made nullable. */
  static ColumnType composite(String name, Type type, Function<Buffers, ColumnBuilder> factory) {
    return new ColumnType(name, type, false, null, factory);
  }

  ColumnBuilder newBuilder(Buffers buffers) {
    return factory.apply(buffers);
  }

  Field asField(String fieldName) {
    return new Field(fieldName, type, nullable, false);
  }
}
