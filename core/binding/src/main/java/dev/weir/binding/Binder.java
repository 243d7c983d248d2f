package dev.weir.binding;

import dev.weir.api.error.Errors;
import dev.weir.api.format.Read;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Table;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Conversion;
import dev.weir.binding.conversion.PlainCopy;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Creates decoders and encoders, by binding a record class to a format's schema or to a sink's
 * table. Types that can never fit throw {@link Errors#SCHEMA_MISMATCH} here. A value that does not
 * fit is a record error later. Both name the field's path.
 */
public final class Binder {
  private Binder() {}

  /** Creates a decoder for the schema {@code root}. It skips fields that the shape lacks. */
  public static <C, T> Decoder<C, T> decoder(Read<C> root, Shape<T> shape) {
    return Decoders.bind(root, shape);
  }

  /**
   * Checks that the shape fits the table, and returns a thread-safe supplier of encoders. Each
   * encoder has its own block builder, and all share one generated class.
   */
  public static <T, B extends Block> Supplier<Encoder<T, B>> encoders(
      Shape<T> shape, Table<B> table) {
    return new Encoders<>(shape, table);
  }

  /**
   * The type of the {@link Row}s that are decoded from {@code root}. It is open if the schema names
   * no fields.
   */
  public static <C> Type.Struct rowType(Read<C> root) {
    return new PlainReaders<C>().of(root).type() instanceof Type.Struct struct
        ? struct
        : Type.Struct.OPEN;
  }

  /** Throws if rows of this type can never fit the table. */
  public static void checkFit(Type.Struct rows, Table<?> table) {
    Conversion.between(rows, table.struct(), table.ignoresUnknownFields());
  }

  /** Reads the values of some columns from a record, converted to those columns' types. */
  public static <T> Function<T, Row> keyReader(
      Shape<T> shape, Table<?> table, List<String> columns) {
    return new KeyReader<>(shape, table, columns);
  }

  /**
   * Converts any object to plain values, for an error record. Records become rows, enums become
   * text, and other classes their {@code toString}. Never throws: nesting that is too deep is cut
   * off.
   */
  public static @Nullable Object plainValue(@Nullable Object value) {
    return PlainCopy.of(value);
  }
}
