package dev.weir.binding.conversion;

import static dev.weir.api.type.Type.Simple.ANY;
import static dev.weir.api.type.Type.Simple.DATE;
import static dev.weir.api.type.Type.Simple.DURATION;
import static dev.weir.api.type.Type.Simple.FLOAT32;
import static dev.weir.api.type.Type.Simple.FLOAT64;
import static dev.weir.api.type.Type.Simple.TEXT;
import static dev.weir.binding.conversion.Conversion.IDENTITY;

import dev.weir.api.error.WeirException;
import dev.weir.api.format.Spellings;
import dev.weir.api.type.Type;
import dev.weir.toolkit.framing.Encodings;
import dev.weir.toolkit.text.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;

/** The conversions between scalar types, with one method for each kind of target. */
final class Scalars {
  private static final int NANO_DIGITS = 9;

  private Scalars() {}

  static Conversion between(Type from, Type to) {
    if (from.equals(to)) {
      return IDENTITY;
    }
    if (to == TEXT && isScalar(from)) {
      return new Conversion((value, _) -> toText(value));
    }
    if (from == TEXT) {
      return fromText(to);
    }
    return switch (to) {
      case Type.Int integer when isNumber(from) -> toInteger(from, integer);
      case Type.Decimal decimal when isNumber(from) -> toDecimal(from, decimal);
      case Type.Simple _ when isNumber(from) && isFloat(to) -> toFloat(from, to);
      case Type.Bytes bytes when from instanceof Type.Bytes -> toLength(bytes);
      case Type.Time(int digits) when from instanceof Type.Time(int had) ->
          toDigits(had, digits, to);
      case Type.Timestamp(int digits) when from instanceof Type.Timestamp(int had) ->
          toDigits(had, digits, to);
      case Type.LocalTimestamp(int digits) when from instanceof Type.LocalTimestamp(int had) ->
          toDigits(had, digits, to);
      default -> throw ConversionErrors.mismatch(from, to);
    };
  }

  static boolean isScalar(Type type) {
    return !(type == ANY
        || type instanceof Type.ListOf
        || type instanceof Type.MapOf
        || type instanceof Type.Struct);
  }

  static boolean isNumber(Type type) {
    return type instanceof Type.Int || type instanceof Type.Decimal || isFloat(type);
  }

  static boolean isTemporal(Type type) {
    return type == DATE
        || type == DURATION
        || type instanceof Type.Time
        || type instanceof Type.Timestamp
        || type instanceof Type.LocalTimestamp;
  }

  private static boolean isFloat(Type type) {
    return type == FLOAT32 || type == FLOAT64;
  }

  /**
   * Parses text as the widest type of its kind, and then narrows it. The text may be any {@link
   * CharSequence} that {@link Spellings} takes.
   */
  private static Conversion fromText(Type to) {
    Converter parser =
        switch (to) {
          case Type.Int _ -> (text, _) -> Spellings.current().toWhole((CharSequence) text);
          case Type.Decimal _ -> (text, _) -> Spellings.current().toDecimal((CharSequence) text);
          case Type.Bytes _ -> (text, _) -> Encodings.encode(text.toString());
          case Type.Time _ -> (text, _) -> Spellings.toTime(text.toString());
          case Type.Timestamp _ -> (text, _) -> Spellings.current().toInstant((CharSequence) text);
          case Type.LocalTimestamp _ ->
              (text, _) -> Spellings.current().toLocalDateTime((CharSequence) text);
          case FLOAT32 -> (text, _) -> Spellings.current().toFloat((CharSequence) text);
          case FLOAT64 -> (text, _) -> Spellings.current().toDouble((CharSequence) text);
          case Type.Simple.BOOL -> (text, _) -> Spellings.toBool((CharSequence) text);
          case Type.Simple.UUID -> (text, _) -> Spellings.toUuid((CharSequence) text);
          case DATE -> (text, _) -> Spellings.current().toDate((CharSequence) text);
          case DURATION -> (text, _) -> Spellings.toDuration(text.toString());
          default -> throw ConversionErrors.mismatch(TEXT, to);
        };
    Type widest =
        ValueKind.ofClass(to instanceof Type.Int ? BigDecimal.class : to.valueClass()).type();
    Conversion parse = new Conversion(parser).followedBy(between(widest, to));
    return to instanceof Type.Int integer ? plainIntegerOr(parse, integer) : parse;
  }

  /** Reads plain digits without a {@code BigDecimal}, if {@code to} holds their number. */
  private static Conversion plainIntegerOr(Conversion parse, Type.Int to) {
    long least = Math.max(NumberConversions.least(to), Spellings.NOT_A_PLAIN_LONG + 1);
    long greatest = NumberConversions.greatest(to);
    boolean isLong = to.valueClass() == Long.class;
    return new Conversion(
        (text, _) -> {
          long value = Spellings.plainLong((CharSequence) text);
          if (value < least || value > greatest) {
            return parse.apply(text);
          }
          return isLong ? (Object) value : BigInteger.valueOf(value);
        });
  }

  private static String toText(Object scalar) {
    return switch (scalar) {
      case byte[] bytes -> decode(bytes);
      case BigDecimal exact -> NumberConversions.ofUsableSize(exact).toPlainString();
      default -> ValueText.of(scalar);
    };
  }

  private static Conversion toInteger(Type from, Type.Int to) {
    if (!(from instanceof Type.Int source)) {
      return toUnbounded(from, to)
          .then(value -> NumberConversions.toInteger((BigDecimal) value, to));
    }
    if (NumberConversions.holds(to, source) && from.valueClass() == to.valueClass()) {
      return IDENTITY;
    }
    if (from.valueClass() == BigInteger.class) {
      return new Conversion((value, _) -> NumberConversions.toInteger((BigInteger) value, to));
    }
    if (to.valueClass() == BigInteger.class) {
      return new Conversion(
          (value, _) -> NumberConversions.toInteger(BigInteger.valueOf((Long) value), to));
    }
    long least = NumberConversions.least(to);
    long greatest = NumberConversions.greatest(to);
    return new Conversion(
        (value, _) -> {
          NumberConversions.inRange((Long) value, least, greatest, to);
          return value;
        });
  }

  private static Conversion toDecimal(Type from, Type.Decimal to) {
    Conversion exact = toUnbounded(from, to);
    return to.isBounded()
        ? exact.followedBy(
            new Conversion((value, _) -> NumberConversions.toDecimal((BigDecimal) value, to)))
        : exact;
  }

  /** Any number as a {@code BigDecimal}, on its way to {@code to}. */
  private static Conversion toUnbounded(Type from, Type to) {
    if (isFloat(from)) {
      return new Conversion((value, _) -> NumberConversions.shortestDecimal((Number) value, to));
    }
    if (from.valueClass() == Long.class) {
      return new Conversion((value, _) -> BigDecimal.valueOf((long) value));
    }
    if (from.valueClass() == BigInteger.class) {
      return new Conversion((value, _) -> new BigDecimal((BigInteger) value));
    }
    return IDENTITY;
  }

  private static Conversion toFloat(Type from, Type to) {
    if (from == FLOAT32) {
      return new Conversion((value, _) -> ((Float) value).doubleValue());
    }
    if (from == FLOAT64) {
      return new Conversion((value, _) -> NumberConversions.toFloat32((Double) value));
    }
    return to == FLOAT32
        ? new Conversion((value, _) -> NumberConversions.nearestFloat32((Number) value))
        : new Conversion((value, _) -> NumberConversions.nearestFloat64((Number) value));
  }

  private static Conversion toLength(Type.Bytes to) {
    if (to.length().isEmpty()) {
      return IDENTITY;
    }
    int length = to.length().getAsInt();
    return new Conversion(
        (value, _) -> {
          if (((byte[]) value).length != length) {
            throw ConversionErrors.invalid(
                value, "the value is not exactly " + length + " bytes long");
          }
          return value;
        });
  }

  @SuppressWarnings("JavaInstantGetSecondsGetNano") // Only the fraction matters.
  private static Conversion toDigits(int had, int digits, Type to) {
    if (had <= digits) {
      return IDENTITY;
    }
    int unitNanos = Math.powExact(10, NANO_DIGITS - digits);
    return new Conversion(
        (value, _) -> {
          int nanos =
              value instanceof Instant instant
                  ? instant.getNano()
                  : ((TemporalAccessor) value).get(ChronoField.NANO_OF_SECOND);
          if (nanos % unitNanos != 0) {
            throw ConversionErrors.tooPrecise(value, to, "truncate");
          }
          return value;
        });
  }

  private static String decode(byte[] bytes) {
    try {
      return Encodings.decode(bytes, 0, bytes.length);
    } catch (WeirException _) {
      throw ConversionErrors.invalid(bytes, "the bytes are not UTF-8");
    }
  }
}
