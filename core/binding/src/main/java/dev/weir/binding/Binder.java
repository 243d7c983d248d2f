package dev.weir.binding;

import dev.weir.api.error.Errors;
import dev.weir.api.format.Read;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Table;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Conversion;
import dev.weir.binding.conversion.Snapshot;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Joins a shape to a format's schema or to a sink's table. What can never fit is refused here, with
 * {@link Errors#SCHEMA_MISMATCH}; what depends on the value is a record error later. Both give the
 * field's path.
 */
public final class Binder {
  private Binder() {}

  /** A decoder of what {@code root} reads. Fields that the shape lacks are skipped. */
  public static <C, T> Decoder<C, T> decoder(Read<C> root, Shape<T> shape) {
    return Decoders.bind(root, shape);
  }

  /**
   * Checks that the shape fits the table. The supplier is thread-safe, and gives each encoder a new
   * builder; they share their generated code.
   */
  public static <T, B extends Block> Supplier<Encoder<T, B>> encoders(
      Shape<T> shape, Table<B> table) {
    return new Encoders<>(shape, table);
  }

  /** The struct of the {@link Row}s that {@code root} gives; open if the schema does not say. */
  public static <C> Type.Struct rowType(Read<C> root) {
    return new PlainReaders<C>().of(root).type() instanceof Type.Struct struct
        ? struct
        : Type.Struct.OPEN;
  }

  /** Refuses a struct whose rows can never fit the table. */
  public static void checkFit(Type.Struct rows, Table<?> table) {
    Conversion.between(rows, table.struct(), table.ignoresUnknownFields());
  }

  /** Reads the values of some columns from a record, converted to those columns' types. */
  public static <T> Function<T, Row> keyReader(
      Shape<T> shape, Table<?> table, List<String> columns) {
    return new KeyReader<>(shape, table, columns);
  }

  /**
   * Any value as plain values, for an error record: records become rows, enums text, and unknown
   * classes their {@code toString}. Never throws; what nests too deep is cut off.
   */
  public static @Nullable Object plainValue(@Nullable Object value) {
    return Snapshot.of(value);
  }
}
