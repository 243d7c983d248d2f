package dev.weir.toolkit.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat;
import dev.weir.api.type.Row;
import java.io.ByteArrayOutputStream;
import java.io.StringWriter;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.JsonRecyclerPools;

/**
 * Writes plain values as JSON, each on one line. NaN and the infinities are strings, and so is the
 * {@linkplain ValueText#of text} of any type that JSON lacks.
 */
public final class ValueJson {
  private static final JsonFactory FOR_BYTES =
      JsonFactory.builder()
          .rootValueSeparator((String) null)
          .enable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
          // An escape preserves an unpaired surrogate, which UTF-8 cannot hold.
          .disable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(Integer.MAX_VALUE).build())
          .build();

  private static final JsonFactory FOR_TEXT =
      FOR_BYTES
          .rebuild()
          // Sinks make keys of this text, so the case of its escapes must never change.
          .disable(JsonWriteFeature.WRITE_HEX_UPPER_CASE)
          // Workers call it for each row, and would contend for a shared pool of buffers.
          .recyclerPool(JsonRecyclerPools.threadLocalPool())
          .build();

  private ValueJson() {}

  /** Writes each row to {@code out}, followed by {@code ending}. */
  public static RowFormat.Encoder encoder(OutputBuffer out, String ending) {
    Consumer<@Nullable Object> writer = writer(out);
    byte[] last = ending.getBytes(UTF_8);
    return row -> {
      writer.accept(row);
      out.write(last);
    };
  }

  /** Writes each value to {@code out}, with nothing between them. */
  public static Consumer<@Nullable Object> writer(OutputBuffer out) {
    // The generator is flushed after each value, so it need not be closed.
    JsonGenerator json = FOR_BYTES.createGenerator(ObjectWriteContext.empty(), out);
    return value -> {
      write(value, json);
      json.flush();
    };
  }

  /** The value in UTF-8. For a string, see {@link ValueText#json}. */
  public static byte[] bytes(@Nullable Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = FOR_BYTES.createGenerator(ObjectWriteContext.empty(), bytes)) {
      write(value, out);
    }
    return bytes.toByteArray();
  }

  static String text(@Nullable Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FOR_TEXT.createGenerator(ObjectWriteContext.empty(), text)) {
      write(value, out);
    }
    return text.toString();
  }

  /** For a caller that has its own generator, such as one that indents. */
  public static void write(@Nullable Object value, JsonGenerator out) {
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
