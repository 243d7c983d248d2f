package dev.weir.jdbc;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** Plain values as text: times in ISO 8601, and lists, maps and structs as JSON. */
final class ValueText {
  private static final int MAX_PLAIN_SCALE = 100;

  private ValueText() {}

  static String of(Object value) {
    return switch (value) {
      case String text -> text;
      case BigDecimal number when Math.abs((long) number.scale()) <= MAX_PLAIN_SCALE ->
          number.toPlainString();
      case Instant at when IsoText.covers(at) -> IsoText.of(at);
      case LocalTime time -> time.format(DateTimeFormatter.ISO_LOCAL_TIME);
      case LocalDateTime time -> time.format(DateTimeFormatter.ISO_LOCAL_DATE_TIME);
      case byte[] bytes -> Base64.getEncoder().encodeToString(bytes);
      case List<?> _, Map<?, ?> _ -> toJson(value);
      default -> value.toString();
    };
  }

  static String toJson(Object value) {
    return Nested.toJson(value);
  }

  static void requireUnicode(String text) {
    if (!isUnicode(text)) {
      throw Errors.VALUE_INVALID
          .because("the text has half of a surrogate pair, which UTF-8 cannot hold")
          .with(ErrorField.VALUE, text);
    }
  }

  /** Whether every surrogate has its partner. A driver would store a question mark otherwise. */
  static boolean isUnicode(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return text.codePoints().noneMatch(c -> Character.getType(c) == Character.SURROGATE);
      }
    }
    return true;
  }

  /** A class of its own, so that flat rows never load Jackson. */
  private static final class Nested {
    private static final JsonFactory FACTORY = new JsonFactory();

    static String toJson(Object value) {
      StringWriter text = new StringWriter();
      try (JsonGenerator json = FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
        write(value, json);
      }
      return text.toString();
    }

    private static void write(@Nullable Object value, JsonGenerator json) {
      switch (value) {
        case null -> json.writeNull();
        case Boolean truth -> json.writeBoolean(truth);
        case Double number -> json.writeNumber(number);
        case Float number -> json.writeNumber(number);
        case Number number -> json.writeNumber(of(number));
        case List<?> elements -> {
          json.writeStartArray();
          elements.forEach(element -> write(element, json));
          json.writeEndArray();
        }
        case Map<?, ?> entries -> {
          json.writeStartObject();
          entries.forEach((key, member) -> write(member, json.writeName(of(key))));
          json.writeEndObject();
        }
        default -> json.writeString(of(value));
      }
    }
  }
}
