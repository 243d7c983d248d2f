package dev.weir.jdbc.postgres;

import dev.weir.api.format.Read;
import dev.weir.api.type.Type;
import java.time.DateTimeException;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a column's text is read.
 *
 * @param name of a built-in type; any that is not known here is text
 * @param modifier as in the catalog
 * @param dimensions 0 unless it is an array of that type
 */
record ColumnType(String name, int modifier, int dimensions) {
  static final ColumnType TEXT = new ColumnType("text", -1, 0);

  /** The server lets a column declare more, and no value have them. */
  private static final int MAX_DIMENSIONS = 6;

  private static final int MICRO_DIGITS = 6;

  /** The catalog adds this to the modifier of a numeric. */
  private static final int MODIFIER_OFFSET = 4;

  ColumnType {
    dimensions = Math.clamp(dimensions, 0, MAX_DIMENSIONS);
  }

  /** Reads a cell that is not null. */
  Read<Cells> read() {
    if (dimensions > 0) {
      Read.OfObject<Cells> element = new ColumnType(name, modifier, 0).plain();
      Type type = element.type();
      for (int i = 0; i < dimensions; i++) {
        type = new Type.ListOf(type, i == 0);
      }
      return object(type, cells -> new ArrayText(cells, element.read()).read(dimensions));
    }
    int digits = modifier < 0 ? MICRO_DIGITS : Math.min(modifier, MICRO_DIGITS);
    return switch (name) {
      case "bool" -> new Read.OfBoolean<>(Cells::asBoolean);
      case "int2" -> new Read.OfLong<>(Type.INT16, cells -> cells.asInteger(Short.SIZE));
      case "int4" -> new Read.OfLong<>(Type.INT32, cells -> cells.asInteger(Integer.SIZE));
      case "int8", "oid" -> new Read.OfLong<>(Type.INT64, cells -> cells.asInteger(Long.SIZE));
      case "float4" -> new Read.OfDouble<>(Type.FLOAT32, cells -> cells.asFloat(true));
      case "float8" -> new Read.OfDouble<>(Type.FLOAT64, cells -> cells.asFloat(false));
      case "numeric" -> {
        Type.Decimal type = decimal();
        yield object(type, cells -> cells.asDecimal(type));
      }
      case "uuid" -> object(Type.UUID, cells -> UUID.fromString(cells.asText()));
      case "bytea" -> object(Type.BYTES, Cells::asBytes);
      case "date" -> object(Type.DATE, cells -> new TimeText(cells).date());
      case "time" -> object(new Type.Time(digits), cells -> new TimeText(cells).time());
      case "timestamp" ->
          object(new Type.LocalTimestamp(digits), cells -> new TimeText(cells).dateTime());
      case "timestamptz" ->
          object(new Type.Timestamp(digits), cells -> new TimeText(cells).instant());
      case "json", "jsonb" -> object(Type.ANY, JsonCell::read);
      default -> object(Type.TEXT, Cells::asText);
    };
  }

  /** Like {@link #read()}, with primitives in their boxes. */
  Read.OfObject<Cells> plain() {
    return switch (read()) {
      case Read.OfBoolean<Cells>(var read) -> object(Type.BOOL, read::test);
      case Read.OfLong<Cells>(var type, var read) -> object(type, read::applyAsLong);
      case Read.OfDouble<Cells>(var type, var read) when type.equals(Type.FLOAT32) ->
          object(type, cells -> (float) read.applyAsDouble(cells));
      case Read.OfDouble<Cells>(var type, var read) -> object(type, read::applyAsDouble);
      case Read<Cells> other -> (Read.OfObject<Cells>) other;
    };
  }

  /** The precision is in the upper half. A negative scale reads as a very large one. */
  private Type.Decimal decimal() {
    int precision = (modifier - MODIFIER_OFFSET) >> 16;
    int scale = (modifier - MODIFIER_OFFSET) & 0xFFFF;
    return precision < 1 || scale > precision
        ? Type.Decimal.UNBOUNDED
        : new Type.Decimal(precision, scale);
  }

  /** Skipping is free, since the cursor moves a cell at a time. */
  private static Read.OfObject<Cells> object(Type type, Function<Cells, @Nullable Object> read) {
    return new Read.OfObject<>(
        type,
        cells -> {
          try {
            return read.apply(cells);
          } catch (IllegalArgumentException | DateTimeException | ArithmeticException _) {
            throw cells.malformed();
          }
        },
        _ -> {});
  }
}
