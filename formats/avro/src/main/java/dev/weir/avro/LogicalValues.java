package dev.weir.avro;

import static dev.weir.avro.AvroCursor.malformed;

import dev.weir.api.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.UUID;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.jspecify.annotations.Nullable;

/** Converts underlying values to those of logical types. Each is exact, or a record error. */
final class LogicalValues {
  /** The input chooses a decimal's size and scale, and huge ones make arithmetic very slow. */
  private static final int MAX_BIG_DECIMAL_BYTES = 4_096;

  private static final int MAX_BIG_DECIMAL_SCALE = 10_000;

  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final long SECONDS_PER_DAY = 86_400;
  private static final String UUID_LAYOUT = "00000000-0000-0000-0000-000000000000";

  private LogicalValues() {}

  /** Null if there is no logical type, or it is not one of the specification's scalars. */
  static @Nullable Type typeOf(@Nullable LogicalType logical) {
    if (logical instanceof LogicalTypes.Decimal decimal) {
      return new Type.Decimal(decimal.getPrecision(), decimal.getScale());
    }
    String name = logical == null ? "" : logical.getName();
    int digits = name.endsWith("millis") ? 3 : name.endsWith("micros") ? 6 : 9;
    return switch (name) {
      case "big-decimal" -> Type.Decimal.UNBOUNDED;
      case "uuid" -> Type.UUID;
      case "date" -> Type.DATE;
      case "time-millis", "time-micros" -> new Type.Time(digits);
      case "timestamp-millis", "timestamp-micros", "timestamp-nanos" -> new Type.Timestamp(digits);
      case "local-timestamp-millis", "local-timestamp-micros", "local-timestamp-nanos" ->
          new Type.LocalTimestamp(digits);
      default -> null;
    };
  }

  static LocalTime time(long ticks, long ticksPerSecond) {
    if (ticks < 0 || ticks >= SECONDS_PER_DAY * ticksPerSecond) {
      throw malformed("a time is not within one day");
    }
    return LocalTime.ofNanoOfDay(ticks * (NANOS_PER_SECOND / ticksPerSecond));
  }

  static Instant instant(long ticks, long ticksPerSecond) {
    long nanos = Math.floorMod(ticks, ticksPerSecond) * (NANOS_PER_SECOND / ticksPerSecond);
    return Instant.ofEpochSecond(Math.floorDiv(ticks, ticksPerSecond), nanos);
  }

  static LocalDateTime localDateTime(long ticks, long ticksPerSecond) {
    return LocalDateTime.ofInstant(instant(ticks, ticksPerSecond), ZoneOffset.UTC);
  }

  static BigDecimal readDecimal(AvroCursor in, int length, Type.Decimal type) {
    if (length > MAX_BIG_DECIMAL_BYTES || type.scale() > MAX_BIG_DECIMAL_SCALE) {
      throw malformed("a decimal has more digits than 4,096 bytes hold, or a scale beyond 10,000");
    }
    BigInteger unscaled = readUnscaled(in, length);
    // Counting the digits of a huge number is slow, so first reject by size: a digit takes under 4
    // bits.
    if (unscaled.bitLength() <= 4L * type.precision()) {
      BigDecimal value = new BigDecimal(unscaled, type.scale());
      if (value.precision() <= type.precision()) {
        return value;
      }
    }
    throw malformed("a value has more digits than " + type + " allows");
  }

  /** Reads bytes that hold, in Avro's encoding again, the unscaled value's bytes and the scale. */
  static BigDecimal readBigDecimal(AvroCursor in) {
    int length = in.readLength();
    if (length > MAX_BIG_DECIMAL_BYTES) {
      throw malformed("a big-decimal takes more than " + MAX_BIG_DECIMAL_BYTES + " bytes");
    }
    int end = in.position() + length;
    BigInteger unscaled = readUnscaled(in, in.readLength());
    long scale = in.readInt();
    if (in.position() != end) {
      throw malformed("a big-decimal's parts do not add up to its length");
    }
    if (Math.abs(scale) > MAX_BIG_DECIMAL_SCALE) {
      throw malformed("a big-decimal's scale is beyond " + MAX_BIG_DECIMAL_SCALE);
    }
    return new BigDecimal(unscaled, (int) scale);
  }

  private static BigInteger readUnscaled(AvroCursor in, int length) {
    if (length == 0) {
      throw malformed("a decimal has no bytes");
    }
    return new BigInteger(in.readFixed(length));
  }

  static UUID readFixedUuid(AvroCursor in) {
    long high = Long.reverseBytes(in.readFixedLong());
    return new UUID(high, Long.reverseBytes(in.readFixedLong()));
  }

  /** {@link UUID#fromString} alone would also take short groups, long groups and signs. */
  static UUID uuid(String text) {
    boolean valid = text.length() == UUID_LAYOUT.length();
    for (int i = 0; valid && i < text.length(); i++) {
      char next = text.charAt(i);
      valid = UUID_LAYOUT.charAt(i) == '-' ? next == '-' : HexFormat.isHexDigit(next);
    }
    if (!valid) {
      throw malformed("a uuid is not of the form " + UUID_LAYOUT);
    }
    return UUID.fromString(text);
  }
}
