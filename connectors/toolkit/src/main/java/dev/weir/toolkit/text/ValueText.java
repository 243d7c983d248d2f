package dev.weir.toolkit.text;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Plain values as text, for output that has no types. Nothing of a value is lost. */
public final class ValueText {
  /** A decimal with more places than this is written with an exponent. */
  private static final int MAX_PLAIN_SCALE = 100;

  private ValueText() {}

  /** Times are in ISO 8601, bytes in Base64, and lists, maps and structs in JSON. */
  public static String of(Object value) {
    return switch (value) {
      case String text -> text;
      case Long number -> number.toString();
      case byte[] bytes -> Base64.getEncoder().encodeToString(bytes);
      case BigDecimal number when number.scale() >= 0 && number.scale() <= MAX_PLAIN_SCALE ->
          number.toPlainString();
      case Instant at -> IsoText.of(at);
      // Their toString leaves out zero seconds, which many readers refuse.
      case LocalTime time -> DateTimeFormatter.ISO_LOCAL_TIME.format(time);
      case LocalDateTime time -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
      case Map<?, ?> _, Collection<?> _ -> json(value);
      default -> value.toString();
    };
  }

  /** The value as JSON, on one line. NaN and the infinities are strings. */
  public static String json(@Nullable Object value) {
    return ValueJson.text(value);
  }
}
