package dev.weir.toolkit.text;

import dev.weir.api.type.Row;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Collection;
import java.util.HexFormat;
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
      case Instant at when IsoText.covers(at) -> IsoText.of(at);
      // Their toString leaves out zero seconds, which many readers refuse.
      case LocalTime time -> DateTimeFormatter.ISO_LOCAL_TIME.format(time);
      case LocalDateTime time -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
      case Map<?, ?> _, Collection<?> _ -> json(value);
      default -> value.toString();
    };
  }

  /** The value as JSON, on one line. NaN and the infinities are strings. */
  public static String json(@Nullable Object value) {
    StringBuilder json = new StringBuilder();
    append(value, json);
    return json.toString();
  }

  private static void append(@Nullable Object value, StringBuilder json) {
    switch (value) {
      case null -> json.append("null");
      case String text -> appendString(text, json);
      case Row row -> appendRow(row, json);
      case Double number when !Double.isFinite(number) -> appendString(of(number), json);
      case Float number when !Float.isFinite(number) -> appendString(of(number), json);
      case Number _, Boolean _ -> json.append(of(value));
      case Map<?, ?> map -> appendMap(map, json);
      case Collection<?> elements -> appendArray(elements, json);
      default -> appendString(of(value), json);
    }
  }

  private static void appendRow(Row row, StringBuilder json) {
    int start = json.append('{').length();
    for (int i = 0; i < row.size(); i++) {
      appendMember(row.names().asList().get(i), row.valueAt(i), separated(json, start));
    }
    json.append('}');
  }

  private static void appendMap(Map<?, ?> map, StringBuilder json) {
    int start = json.append('{').length();
    map.forEach((key, value) -> appendMember(of(key), value, separated(json, start)));
    json.append('}');
  }

  private static void appendArray(Collection<?> elements, StringBuilder json) {
    int start = json.append('[').length();
    for (Object element : elements) {
      append(element, separated(json, start));
    }
    json.append(']');
  }

  /** Adds a comma, unless nothing has come since {@code start}. */
  private static StringBuilder separated(StringBuilder json, int start) {
    return json.length() == start ? json : json.append(',');
  }

  private static void appendMember(String name, @Nullable Object value, StringBuilder json) {
    appendString(name, json);
    append(value, json.append(':'));
  }

  private static void appendString(String text, StringBuilder json) {
    json.append('"');
    int plainFrom = 0;
    for (int i = 0; i < text.length(); i++) {
      char each = text.charAt(i);
      if (each < ' ' || each == '"' || each == '\\') {
        json.append(text, plainFrom, i).append(escaped(each));
        plainFrom = i + 1;
      }
    }
    json.append(text.substring(plainFrom)).append('"');
  }

  private static String escaped(char character) {
    int index = "\"\\\b\f\n\r\t".indexOf(character);
    return index < 0
        ? "\\u" + HexFormat.of().toHexDigits(character)
        : "\\" + "\"\\bfnrt".charAt(index);
  }
}
