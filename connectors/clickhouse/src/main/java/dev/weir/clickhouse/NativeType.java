package dev.weir.clickhouse;

import dev.weir.api.sink.Write;
import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A ClickHouse type, and how to write it in the Native format.
 *
 * @param name the type as a block declares it
 * @param type the values that it accepts
 * @param nullableVariant the name of the same type with nulls; null if this one is nullable or
 *     cannot be
 */
record NativeType(
    String name,
    Type type,
    boolean nullable,
    @Nullable String nullableVariant,
    Function<ColumnBuffers, ColumnBuilder> factory) {

  /** A type of single values, whose builder is a {@link ColumnBuilder.Scalar}. */
  static NativeType scalar(
      String name, Type type, Function<ColumnBuffer, ColumnBuilder.Scalar> factory) {
    return new NativeType(
        name, type, false, "Nullable(" + name + ")", buffers -> factory.apply(buffers.create()));
  }

  /** A type of {@code width} bytes, whose blank value is zero. */
  static NativeType fixedWidth(
      String name,
      Type type,
      int width,
      Function<ColumnBuffer, Write> writer,
      FixedWidthColumn.Reader reader) {
    return scalar(
        name, type, into -> new FixedWidthColumn(into, width, 0, writer.apply(into), reader));
  }

  /** A type that cannot be made nullable. */
  static NativeType composite(
      String name, Type type, Function<ColumnBuffers, ColumnBuilder> factory) {
    return new NativeType(name, type, false, null, factory);
  }

  ColumnBuilder newBuilder(ColumnBuffers buffers) {
    return factory.apply(buffers);
  }

  Field asField(String fieldName) {
    return new Field(fieldName, type, nullable, false);
  }
}
