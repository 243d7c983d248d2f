package dev.weir.binding.conversion;

import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Stream;

/** The kinds of Java values, each with its {@link Type} and its conversion to a plain value. */
@SuppressWarnings("ImmutableEnumChecker") // Types are immutable.
public enum ValueKind {
  BOOL(Type.BOOL, Boolean.class),
  BYTE(Type.INT8, Byte.class),
  SHORT(Type.INT16, Short.class),
  INT(Type.INT32, Integer.class),
  LONG(Type.INT64, Long.class),
  BIG_INTEGER(NumberConversions.BIG_INTEGER, BigInteger.class),
  FLOAT(Type.FLOAT32, Float.class),
  DOUBLE(Type.FLOAT64, Double.class),
  DECIMAL(Type.Decimal.UNBOUNDED, BigDecimal.class),
  TEXT(Type.TEXT, String.class),
  CHARACTER(Type.TEXT, Character.class),
  ENUM(Type.TEXT, Enum.class),
  BYTES(Type.BYTES, byte[].class),
  UUID(Type.UUID, java.util.UUID.class),
  DATE(Type.DATE, LocalDate.class),
  TIME(new Type.Time(9), LocalTime.class),
  INSTANT(new Type.Timestamp(9), Instant.class),
  OFFSET_DATE_TIME(new Type.Timestamp(9), OffsetDateTime.class),
  ZONED_DATE_TIME(new Type.Timestamp(9), ZonedDateTime.class),
  LOCAL_DATE_TIME(new Type.LocalTimestamp(9), LocalDateTime.class),
  DURATION(Type.DURATION, Duration.class),
  ROW(Type.Struct.OPEN, Row.class),
  RECORD(Type.Struct.OPEN, Record.class),
  LIST(new Type.ListOf(Type.ANY, true), Collection.class),
  MAP(new Type.MapOf(Type.ANY, Type.ANY, true), Map.class),
  UNKNOWN(Type.ANY, Object.class);

  private static final ClassValue<ValueKind> KINDS = new ClassCache<>(ValueKind::find);

  private final Type type;
  private final Class<?> javaClass;

  ValueKind(Type type, Class<?> javaClass) {
    this.type = type;
    this.javaClass = javaClass;
  }

  /** The kind of a class that is not primitive. */
  public static ValueKind ofClass(Class<?> type) {
    return KINDS.get(type);
  }

  static ValueKind of(Object value) {
    return KINDS.get(value.getClass());
  }

  public Type type() {
    return type;
  }

  public boolean isScalar() {
    return Scalars.isScalar(type);
  }

  /** A scalar as its type's {@link Type#valueClass()}. */
  public Object toPlain(Object value) {
    return switch (this) {
      case BYTE, SHORT, INT -> ((Number) value).longValue();
      case BIG_INTEGER ->
          NumberConversions.toInteger((BigInteger) value, NumberConversions.BIG_INTEGER);
      case CHARACTER -> value.toString();
      case ENUM -> JacksonNames.of((Enum<?>) value);
      case OFFSET_DATE_TIME -> ((OffsetDateTime) value).toInstant();
      case ZONED_DATE_TIME -> ((ZonedDateTime) value).toInstant();
      default -> value;
    };
  }

  private static ValueKind find(Class<?> type) {
    return Stream.of(values())
        .filter(kind -> kind.javaClass.isAssignableFrom(type))
        .findFirst()
        .orElse(UNKNOWN);
  }
}
