package dev.weir.binding;

import static dev.weir.api.type.Type.Simple.ANY;
import static java.util.Objects.requireNonNull;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Read;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Table;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Conversion;
import dev.weir.binding.conversion.PlainCopy;
import java.util.List;
import java.util.Map;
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
    Read<C> struct = structOnly(root);
    if (!(struct instanceof Read.OfObject<C>)) {
      return new DecoderGenerator<C>().generate(struct, shape);
    }
    // The format builds the whole value itself, so generated code would save nothing.
    PlainReaders.Typed<C> plain = new PlainReaders<C>(true).of(struct);
    Conversion conversion = shape.javaType().from(plain.type());
    Class<T> type = shape.type();
    return cursor -> type.cast(conversion.apply(requireNonNull(plain.reader().read(cursor, 0))));
  }

  /**
   * Checks that the shape fits the table, and returns a thread-safe supplier of encoders. Each
   * encoder has its own block builder, and all share one generated class.
   */
  public static <T, B extends Block> Supplier<Encoder<T, B>> encoders(
      Shape<T> shape, Table<B> table) {
    return new Encoders<>(shape, table);
  }

  /** The type of the decoded rows. It is open if the schema names no fields. */
  public static <C> Type.Struct rowType(Read<C> root) {
    return new PlainReaders<C>(true).of(root).type() instanceof Type.Struct struct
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

  /** Wraps the schema so that a payload that is not a struct fails to decode. */
  private static <C> Read<C> structOnly(Read<C> root) {
    return switch (root) {
      case Read.OfObject<C>(Type type, var read, var skip) when type == ANY ->
          new Read.OfObject<>(
              type,
              cursor -> {
                if (read.apply(cursor) instanceof Map<?, ?> struct) {
                  return struct;
                }
                throw notAStruct();
              },
              skip);
      case Read.Schemaless<C> record -> structOnly(record.plain());
      case Read.Null<C> _ -> new Read.Failing<>(Binder::notAStruct);
      case Read.Union<C>(var branch, var branches) ->
          new Read.Union<>(branch, branches.stream().map(Binder::structOnly).toList());
      default -> root;
    };
  }

  private static WeirException notAStruct() {
    return Errors.DECODE_FAILED.because("the payload is not a struct of named fields");
  }
}
