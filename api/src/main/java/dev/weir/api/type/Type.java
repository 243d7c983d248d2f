package dev.weir.api.type;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.StringJoiner;

/**
 * The type of a value. Formats and sinks map to these types, never to each other.
 *
 * <p>Each type has one plain Java class, {@link #valueClass()}, wherever a value travels as an
 * object. A type also states its range, so that conversions can refuse what would not fit.
 */
public sealed interface Type {
  Type BOOL = Simple.BOOL;
  Int INT8 = new Int(8, true);
  Int INT16 = new Int(16, true);
  Int INT32 = new Int(32, true);
  Int INT64 = new Int(64, true);
  Type FLOAT32 = Simple.FLOAT32;
  Type FLOAT64 = Simple.FLOAT64;
  Type TEXT = Simple.TEXT;
  Bytes BYTES = new Bytes(OptionalInt.empty());
  Type UUID = Simple.UUID;
  Type DATE = Simple.DATE;
  Type DURATION = Simple.DURATION;
  Type ANY = Simple.ANY;

  Class<?> valueClass();

  /** The types that have no parameters. */
  enum Simple implements Type {
    BOOL(Boolean.class),
    FLOAT32(Float.class),
    FLOAT64(Double.class),
    TEXT(String.class),
    UUID(java.util.UUID.class),
    DATE(LocalDate.class),
    DURATION(Duration.class),
    /** A plain value of any type, told by its class. Structs in it are {@link Row}s. */
    ANY(Object.class);

    private final Class<?> valueClass;

    Simple(Class<?> valueClass) {
      this.valueClass = valueClass;
    }

    @Override
    public Class<?> valueClass() {
      return valueClass;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A whole number: a {@code Long} if all its values fit one, else a {@code BigInteger}. */
  record Int(int bits, boolean signed) implements Type {
    public Int {
      if (bits < 1) {
        throw new IllegalArgumentException("An integer needs at least one bit");
      }
    }

    public BigInteger min() {
      return signed ? BigInteger.ONE.shiftLeft(bits - 1).negate() : BigInteger.ZERO;
    }

    public BigInteger max() {
      return BigInteger.ONE.shiftLeft(signed ? bits - 1 : bits).subtract(BigInteger.ONE);
    }

    @Override
    public Class<?> valueClass() {
      return bits < 64 || (bits == 64 && signed) ? Long.class : BigInteger.class;
    }

    @Override
    public String toString() {
      return (signed ? "int" : "uint") + bits;
    }
  }

  /** An exact number. Its values have exactly this scale, unless the type is {@link #UNBOUNDED}. */
  record Decimal(int precision, int scale) implements Type {
    /** Any {@code BigDecimal}, each with its own scale. */
    public static final Decimal UNBOUNDED = new Decimal(0, 0);

    public boolean isBounded() {
      return precision > 0;
    }

    @Override
    public Class<?> valueClass() {
      return BigDecimal.class;
    }

    @Override
    public String toString() {
      return isBounded() ? "decimal(" + precision + ", " + scale + ")" : "decimal";
    }
  }

  /** Bytes, of exactly {@code length} if that is present. */
  record Bytes(OptionalInt length) implements Type {
    @Override
    public Class<?> valueClass() {
      return byte[].class;
    }

    @Override
    public String toString() {
      return length.isPresent() ? "bytes(" + length.getAsInt() + ")" : "bytes";
    }
  }

  /** A time of day with at most {@code digits} (0 to 9) decimals of a second. */
  record Time(int digits) implements Type {
    @Override
    public Class<?> valueClass() {
      return LocalTime.class;
    }

    @Override
    public String toString() {
      return "time(" + digits + ")";
    }
  }

  /** A moment with at most {@code digits} (0 to 9) decimals of a second. */
  record Timestamp(int digits) implements Type {
    @Override
    public Class<?> valueClass() {
      return Instant.class;
    }

    @Override
    public String toString() {
      return "instant(" + digits + ")";
    }
  }

  /** A date and time in no zone, with at most {@code digits} (0 to 9) decimals of a second. */
  record LocalTimestamp(int digits) implements Type {
    @Override
    public Class<?> valueClass() {
      return LocalDateTime.class;
    }

    @Override
    public String toString() {
      return "local date-time(" + digits + ")";
    }
  }

  /** An ordered list. */
  record ListOf(Type element, boolean nullableElements) implements Type {
    @Override
    public Class<?> valueClass() {
      return List.class;
    }

    @Override
    public String toString() {
      return "list<" + element + (nullableElements ? "?>" : ">");
    }
  }

  /** A map that keeps the order of its entries. Keys are never null. */
  record MapOf(Type key, Type value, boolean nullableValues) implements Type {
    @Override
    public Class<?> valueClass() {
      return Map.class;
    }

    @Override
    public String toString() {
      return "map<" + key + ", " + value + (nullableValues ? "?>" : ">");
    }
  }

  /**
   * Named fields.
   *
   * @param open whether a value may have further fields, of any type
   */
  record Struct(List<Field> fields, boolean open) implements Type {
    /** Any struct at all. */
    public static final Struct OPEN = new Struct(List.of(), true);

    public Struct {
      fields = List.copyOf(fields);
    }

    public static Struct of(Field... fields) {
      return new Struct(List.of(fields), false);
    }

    @Override
    public Class<?> valueClass() {
      return Row.class;
    }

    @Override
    public String toString() {
      StringJoiner text = new StringJoiner(", ", "struct<", open ? "...>" : ">");
      fields.forEach(field -> text.add(field.toString()));
      return text.toString();
    }
  }
}
