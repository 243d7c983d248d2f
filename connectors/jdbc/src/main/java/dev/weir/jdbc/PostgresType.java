package dev.weir.jdbc;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Type;
import dev.weir.toolkit.text.IsoText;
import dev.weir.toolkit.text.ValueText;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * The values that a PostgreSQL type accepts. The server silently rounds numbers and times to fit,
 * so {@code type} states the precision, and the engine's conversion rejects anything finer.
 *
 * @param toParameter converts a value to one whose text the server parses exactly
 */
record PostgresType(Type type, UnaryOperator<Object> toParameter) {
  private static final int MICRO_DIGITS = 6;
  private static final Pattern FINER_THAN_MICROS = Pattern.compile("\\.\\d{6}0*[1-9]");

  /** Beyond the server's last year, but within the range of Java's dates. */
  private static final long MAX_EPOCH_SECOND = 10_000_000_000_000L;

  /** The catalog adds this to the modifiers of numeric and character types. */
  private static final int MODIFIER_OFFSET = 4;

  /** Looks up a built-in type by its name and modifier. Any other type is sent as text. */
  static PostgresType of(String name, int modifier) {
    int digits = modifier < 0 ? MICRO_DIGITS : modifier;
    return switch (name) {
      case "bool" -> plain(Type.BOOL);
      case "int2" -> plain(Type.INT16);
      case "int4" -> plain(Type.INT32);
      case "int8" -> plain(Type.INT64);
      case "float4" -> plain(Type.FLOAT32);
      case "float8" -> plain(Type.FLOAT64);
      case "uuid" -> plain(Type.UUID);
      case "numeric" ->
          modifier < 0 ? plain(Type.Decimal.UNBOUNDED) : numeric(modifier - MODIFIER_OFFSET);
      case "varchar", "bpchar" ->
          text(modifier < 0 ? Integer.MAX_VALUE : modifier - MODIFIER_OFFSET);
      case "bytea" ->
          new PostgresType(Type.BYTES, value -> "\\x" + HexFormat.of().formatHex((byte[]) value));
      case "date" -> new PostgresType(Type.DATE, PostgresType::withEraIfNeeded);
      case "time" -> time(new Type.Time(digits), digits);
      case "timestamp" -> time(new Type.LocalTimestamp(digits), digits);
      case "timestamptz" -> time(new Type.Timestamp(digits), digits);
      case "interval" -> new PostgresType(Type.ANY, PostgresType::interval);
      case "json", "jsonb" ->
          new PostgresType(
              Type.ANY, value -> value instanceof String ? value : ValueText.json(value));
      default -> text(Integer.MAX_VALUE);
    };
  }

  /** Returns the array type of this type. {@code nested} says that this type is itself an array. */
  PostgresType array(boolean nested) {
    return new PostgresType(
        new Type.ListOf(type, !nested),
        value -> {
          StringJoiner literal = new StringJoiner(",", "{", "}");
          for (Object element : (List<?>) value) {
            literal.add(element == null ? "NULL" : element(element, nested));
          }
          return literal.toString();
        });
  }

  private String element(Object value, boolean nested) {
    if (!type.valueClass().isInstance(value)) {
      throw JdbcColumn.typeChanged();
    }
    String text = SqlText.ofValue(toParameter.apply(value));
    return nested ? text : '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  private static PostgresType plain(Type type) {
    return new PostgresType(type, UnaryOperator.identity());
  }

  /** The precision is in the upper half, and the scale in the lowest 11 bits, with its sign. */
  private static PostgresType numeric(int packed) {
    int scale = (packed << 21) >> 21;
    return new PostgresType(
        new Type.Decimal(packed >> 16, scale),
        value -> {
          if (((BigDecimal) value).scale() > scale) {
            throw JdbcColumn.typeChanged();
          }
          return value;
        });
  }

  /** Checks the length here, because the server would silently drop trailing spaces beyond it. */
  private static PostgresType text(int length) {
    return new PostgresType(
        Type.ANY,
        value -> {
          String text = value instanceof String given ? given : SqlText.ofValue(value);
          if (text.length() > length && text.codePointCount(0, text.length()) > length) {
            throw invalid("the column holds at most " + length + " characters", text);
          }
          return text;
        });
  }

  private static PostgresType time(Type type, int digits) {
    int unitNanos = Math.powExact(10, 9 - digits);
    return new PostgresType(
        type,
        value -> {
          if (((TemporalAccessor) value).get(ChronoField.NANO_OF_SECOND) % unitNanos != 0) {
            throw JdbcColumn.typeChanged();
          }
          return value instanceof LocalTime ? value : withEraIfNeeded(value);
        });
  }

  private static Object interval(Object value) {
    if (value instanceof Number) {
      throw invalid("a number has no unit of time", value);
    }
    String text = SqlText.ofValue(value);
    if (FINER_THAN_MICROS.matcher(text).find()) {
      throw invalid("an interval holds whole microseconds", value);
    }
    return text;
  }

  /** Uses an era for years outside 1 to 9999, because the server cannot parse signed years. */
  private static Object withEraIfNeeded(Object value) {
    if (value instanceof Instant at) {
      if (Math.abs(at.getEpochSecond()) > MAX_EPOCH_SECOND) {
        throw invalid("the year is out of PostgreSQL's range", at);
      }
      return IsoText.covers(at) ? at : Eras.FORMAT.format(at.atOffset(ZoneOffset.UTC));
    }
    LocalDate date = value instanceof LocalDateTime time ? time.toLocalDate() : (LocalDate) value;
    return IsoText.covers(date) ? value : Eras.FORMAT.format((TemporalAccessor) value);
  }

  private static WeirException invalid(String reason, Object value) {
    return Errors.VALUE_INVALID.because(reason).with(ErrorField.VALUE, value);
  }

  /** A holder class, so that locale data is loaded only when such a year occurs. */
  private static final class Eras {
    static final DateTimeFormatter FORMAT =
        new DateTimeFormatterBuilder()
            .appendValue(ChronoField.YEAR_OF_ERA, 4, 10, SignStyle.NORMAL)
            .appendPattern("-MM-dd[ HH:mm:ss.SSSSSS][x] G")
            .toFormatter(Locale.US);
  }
}
