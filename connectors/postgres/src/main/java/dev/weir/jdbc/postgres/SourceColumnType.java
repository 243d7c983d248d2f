package dev.weir.jdbc.postgres;

import dev.weir.api.format.Read;
import dev.weir.api.type.Type;
import java.time.DateTimeException;
import java.time.ZoneOffset;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The type of a source column, which decides how its cells are parsed.
 *
 * @param name a built-in type's name; an unknown type is read as text
 * @param modifier the catalog's {@code atttypmod}
 * @param dimensions 0 unless the column is an array of that type
 */
record SourceColumnType(String name, int modifier, int dimensions) {
  static final SourceColumnType TEXT = new SourceColumnType("text", -1, 0);

  /** PostgreSQL's limit for array values. A column may declare more. */
  private static final int MAX_DIMENSIONS = 6;

  private static final int MICRO_DIGITS = 6;

  /** The catalog adds this to the modifier of a numeric. */
  private static final int MODIFIER_OFFSET = 4;

  SourceColumnType {
    dimensions = Math.clamp(dimensions, 0, MAX_DIMENSIONS);
  }

  /** Reads a cell that is not null. */
  Read<CellCursor> read() {
    if (dimensions > 0) {
      Read.OfObject<CellCursor> element = new SourceColumnType(name, modifier, 0).boxed();
      Type type = element.type();
      for (int i = 0; i < dimensions; i++) {
        type = new Type.ListOf(type, i == 0);
      }
      return object(type, cells -> new ArrayCellParser(cells, element.read()).read(dimensions));
    }
    int digits = modifier < 0 ? MICRO_DIGITS : Math.min(modifier, MICRO_DIGITS);
    return switch (name) {
      case "bool" -> new Read.OfBoolean<>(CellCursor::asBoolean);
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
      case "bytea" -> object(Type.BYTES, CellCursor::asBytes);
      case "date" -> object(Type.DATE, CellCursor::asDate);
      case "time" -> object(new Type.Time(digits), CellCursor::asTime);
      case "timestamp" -> object(new Type.LocalTimestamp(digits), CellCursor::asDateTime);
      case "timestamptz" ->
          object(new Type.Timestamp(digits), cells -> cells.asDateTime().toInstant(ZoneOffset.UTC));
      case "json", "jsonb" -> object(Type.ANY, JsonCellParser::read);
      default -> object(Type.TEXT, CellCursor::asText);
    };
  }

  /** Like {@link #read()}, but with boxed primitives. */
  Read.OfObject<CellCursor> boxed() {
    return switch (read()) {
      case Read.OfBoolean<CellCursor>(var read) -> object(Type.BOOL, read::test);
      case Read.OfLong<CellCursor>(var type, var read) -> object(type, read::applyAsLong);
      case Read.OfDouble<CellCursor>(var type, var read) when type.equals(Type.FLOAT32) ->
          object(type, cells -> (float) read.applyAsDouble(cells));
      case Read.OfDouble<CellCursor>(var type, var read) -> object(type, read::applyAsDouble);
      case Read<CellCursor> other -> (Read.OfObject<CellCursor>) other;
    };
  }

  /** The precision is in the upper half. A negative scale reads as huge, and so as unbounded. */
  private Type.Decimal decimal() {
    int precision = (modifier - MODIFIER_OFFSET) >> 16;
    int scale = (modifier - MODIFIER_OFFSET) & 0xFFFF;
    return precision < 1 || scale > precision
        ? Type.Decimal.UNBOUNDED
        : new Type.Decimal(precision, scale);
  }

  /** Skipping a value needs no code, because the cursor advances by whole cells. */
  private static Read.OfObject<CellCursor> object(
      Type type, Function<CellCursor, @Nullable Object> read) {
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
