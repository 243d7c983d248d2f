package dev.weir.json;

import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat;
import dev.weir.api.type.Row;
import dev.weir.toolkit.text.ValueText;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;

/** Writes plain values as JSON, each on one line. */
final class ValueWriter {

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .rootValueSeparator((String) null)
          .enable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
          // Escapes keep a surrogate that has no partner, which UTF-8 cannot hold.
          .disable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(Integer.MAX_VALUE).build())
          .build();

  private ValueWriter() {}

  static RowFormat.Encoder encoder(OutputBuffer out, String ending) {
    // It is flushed after each row, so it has nothing to close.
    JsonGenerator json = FACTORY.createGenerator(ObjectWriteContext.empty(), out);
    return row -> {
      writeRow(row, json);
      json.writeRaw(ending);
      json.flush();
    };
  }

  static byte[] toJson(@Nullable Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = FACTORY.createGenerator(ObjectWriteContext.empty(), bytes)) {
      write(value, out);
    }
    return bytes.toByteArray();
  }

  private static void write(@Nullable Object value, JsonGenerator out) {
    switch (value) {
      case null -> out.writeNull();
      case String text -> out.writeString(text);
      case Long number -> out.writeNumber(number);
      case Double number -> out.writeNumber(number);
      case Float number -> out.writeNumber(number);
      case BigInteger number -> out.writeNumber(number);
      case Number number -> out.writeNumber(textOf(number));
      case Boolean truth -> out.writeBoolean(truth);
      case Row row -> writeRow(row, out);
      case Map<?, ?> map -> writeMap(map, out);
      case Collection<?> elements -> writeArray(elements, out);
      default -> out.writeString(textOf(value));
    }
  }

  private static void writeRow(Row row, JsonGenerator out) {
    List<String> names = row.names().asList();
    out.writeStartObject();
    for (int i = 0; i < names.size(); i++) {
      out.writeName(names.get(i));
      write(row.valueAt(i), out);
    }
    out.writeEndObject();
  }

  private static void writeMap(Map<?, ?> map, JsonGenerator out) {
    out.writeStartObject();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      out.writeName(textOf(entry.getKey()));
      write(entry.getValue(), out);
    }
    out.writeEndObject();
  }

  private static void writeArray(Collection<?> elements, JsonGenerator out) {
    out.writeStartArray();
    for (Object element : elements) {
      write(element, out);
    }
    out.writeEndArray();
  }

  private static String textOf(@Nullable Object value) {
    return value == null ? "null" : ValueText.of(value);
  }
}
