package dev.weir.api.format;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Map;
import java.util.StringJoiner;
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
      case byte[] bytes -> Base64.getEncoder().encodeToString(bytes);
      case BigDecimal number when number.scale() >= 0 && number.scale() <= MAX_PLAIN_SCALE ->
          number.toPlainString();
      case Instant at when IsoText.covers(at) -> IsoText.of(at);
      // Their toString leaves out zero seconds, which many readers refuse.
      case LocalTime time -> DateTimeFormatter.ISO_LOCAL_TIME.format(time);
      case LocalDateTime time -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
      case Map<?, ?> map -> {
        StringJoiner json = new StringJoiner(",", "{", "}");
        map.forEach((key, each) -> json.add(jsonString(of(key)) + ":" + json(each)));
        yield json.toString();
      }
      case Collection<?> elements -> {
        StringJoiner json = new StringJoiner(",", "[", "]");
        elements.forEach(each -> json.add(json(each)));
        yield json.toString();
      }
      default -> value.toString();
    };
  }

  /** The value as JSON, on one line. NaN and the infinities are strings. */
  public static String json(@Nullable Object value) {
    return switch (value) {
      case null -> "null";
      case Double number when !Double.isFinite(number) -> jsonString(of(number));
      case Float number when !Float.isFinite(number) -> jsonString(of(number));
      case Number _, Boolean _, Map<?, ?> _, Collection<?> _ -> of(value);
      default -> jsonString(of(value));
    };
  }

  private static String jsonString(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char each = text.charAt(i);
      int escape = "\"\\\b\f\n\r\t".indexOf(each);
      if (escape >= 0) {
        json.append('\\').append("\"\\bfnrt".charAt(escape));
      } else if (each < ' ') {
        json.append("\\u").append(HexFormat.of().toHexDigits(each));
      } else {
        json.append(each);
      }
    }
    return json.append('"').toString();
  }
}
