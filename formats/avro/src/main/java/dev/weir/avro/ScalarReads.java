package dev.weir.avro;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.format.Read;
import dev.weir.api.type.Type;
import java.time.LocalDate;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.avro.LogicalType;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads a writer's primitive, fixed or enum as the reader's type that it matches. */
final class ScalarReads {
  private ScalarReads() {}

  static Read<AvroCursor> of(Schema writer, Schema reader, String path, StringCaches strings) {
    // The reader decides whether a logical type applies. The writer's, if any, gives the unit.
    LogicalType wanted = reader.getLogicalType();
    LogicalType logical =
        wanted == null ? null : requireNonNullElse(writer.getLogicalType(), wanted);
    Type type = LogicalValues.typeOf(logical);
    if (type != null) {
      return object(writer, type, logical(writer, type));
    }
    if (logical != null && logical.getName().equals("duration")) {
      return duration();
    }
    return switch (reader.getType()) {
      case NULL -> new Read.Null<>();
      case BOOLEAN -> new Read.OfBoolean<>(AvroCursor::readBoolean);
      case INT -> new Read.OfLong<>(Type.INT32, integer(writer));
      case LONG -> new Read.OfLong<>(Type.INT64, integer(writer));
      case FLOAT, DOUBLE -> floating(writer, reader.getType() == Schema.Type.FLOAT);
      case STRING ->
          new Read.OfText<>(object(writer, Type.TEXT, strings.values(path)), AvroCursor::readSlice);
      case BYTES -> object(writer, Type.BYTES, in -> in.readFixed(in.readLength()));
      case FIXED -> fixed(writer);
      case ENUM -> symbol(writer, reader);
      case RECORD, ARRAY, MAP, UNION -> throw new IllegalArgumentException("Not a leaf");
    };
  }

  private static Function<AvroCursor, ?> logical(Schema writer, Type type) {
    int size = writer.getType() == Schema.Type.FIXED ? writer.getFixedSize() : -1;
    return switch (type) {
      case Type.Decimal decimal when !decimal.isBounded() -> LogicalValues::readBigDecimal;
      case Type.Decimal decimal when size >= 0 ->
          in -> LogicalValues.readDecimal(in, size, decimal);
      case Type.Decimal decimal -> in -> LogicalValues.readDecimal(in, in.readLength(), decimal);
      case Type.Time(int digits) -> ticks(writer, digits, LogicalValues::time);
      case Type.Timestamp(int digits) -> ticks(writer, digits, LogicalValues::instant);
      case Type.LocalTimestamp(int digits) -> ticks(writer, digits, LogicalValues::localDateTime);
      case Type.Simple.UUID ->
          size >= 0 ? LogicalValues::readFixedUuid : in -> LogicalValues.uuid(in.readString());
      default -> in -> LocalDate.ofEpochDay(in.readInt());
    };
  }

  private static ToLongFunction<AvroCursor> integer(Schema writer) {
    return writer.getType() == Schema.Type.INT ? AvroCursor::readInt : AvroCursor::readLong;
  }

  private static Read<AvroCursor> floating(Schema writer, boolean single) {
    Type type = single ? Type.FLOAT32 : Type.FLOAT64;
    return switch (writer.getType()) {
      case FLOAT -> new Read.OfDouble<>(type, AvroCursor::readFloat);
      case DOUBLE -> new Read.OfDouble<>(type, AvroCursor::readDouble);
      default -> {
        ToLongFunction<AvroCursor> integer = integer(writer);
        yield new Read.OfDouble<>(
            type,
            single
                ? in -> (float) integer.applyAsLong(in)
                : in -> (double) integer.applyAsLong(in));
      }
    };
  }

  private static Read<AvroCursor> fixed(Schema writer) {
    int size = writer.getFixedSize();
    return object(writer, new Type.Bytes(OptionalInt.of(size)), in -> in.readFixed(size));
  }

  private static Read<AvroCursor> symbol(Schema writer, Schema reader) {
    List<String> written = writer.getEnumSymbols();
    @Nullable String[] symbols = new String[written.size()];
    for (int i = 0; i < symbols.length; i++) {
      symbols[i] = reader.hasEnumSymbol(written.get(i)) ? written.get(i) : reader.getEnumDefault();
    }
    return object(writer, Type.TEXT, in -> readSymbol(in, symbols));
  }

  private static String readSymbol(AvroCursor in, @Nullable String[] symbols) {
    String symbol = symbols[in.readSymbol(symbols.length)];
    if (symbol == null) {
      throw AvroCursor.malformed("the reader schema's enum lacks the symbol, and has no default");
    }
    return symbol;
  }

  private interface FromTicks {
    Object valueOf(long ticks, long ticksPerSecond);
  }

  private static Function<AvroCursor, ?> ticks(Schema writer, int digits, FromTicks make) {
    long perSecond = Math.powExact(10L, digits);
    ToLongFunction<AvroCursor> integer = integer(writer);
    return in -> make.valueOf(integer.applyAsLong(in), perSecond);
  }

  /** Months and days have no fixed length, so the three parts stay apart. */
  private static Read<AvroCursor> duration() {
    Read<AvroCursor> part =
        new Read.OfLong<>(new Type.Int(32, false), in -> Integer.toUnsignedLong(in.readFixedInt()));
    return new Read.Fields<>(
        List.of(
            new Read.Member<>("months", part),
            new Read.Member<>("days", part),
            new Read.Member<>("millis", part)));
  }

  private static Read.OfObject<AvroCursor> object(
      Schema writer, Type type, Function<AvroCursor, ?> read) {
    return new Read.OfObject<>(type, read, Skipper.of(writer));
  }
}
