package dev.weir.clickhouse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Write;
import dev.weir.toolkit.text.ValueText;
import java.io.StringWriter;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;

/** {@code JSON}, sent as text, which is its plain value. Checks here avoid a failed insert. */
record JsonColumn(StringColumn texts, TypedPaths paths)
    implements ColumnBuilder.Scalar, Write.OfObject {
  private static final long SENT_AS_TEXT = 1;

  /** Does not cache property names, because they can be long and all different. */
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .build();

  private static final String OBJECTS_ONLY = "a JSON column holds one JSON object";

  /** The parser's limit, which also applies to structs and maps. */
  private static final int MAX_DEPTH = FACTORY.streamReadConstraints().getMaxNestingDepth();

  @Override
  public void write(Object value) {
    values().putString(toJson(value));
  }

  @Override
  public ColumnBuffer values() {
    return texts.values();
  }

  @Override
  public int width() {
    return 3;
  }

  /** The length 2, and then the empty object. */
  @Override
  public long blankBits() {
    return 2 | '{' << 8 | '}' << 16;
  }

  @Override
  public void truncate(int count) {
    texts.truncate(count);
  }

  @Override
  public ColumnData seal() {
    return dataOf(texts.seal());
  }

  private static ColumnData dataOf(ColumnData texts) {
    return new ColumnData(
        SENT_AS_TEXT, List.of(), List.of(texts), texts::get, rows -> dataOf(texts.select(rows)));
  }

  /** Encodes a struct or a map, or checks a text that already is a JSON object. */
  private String toJson(Object value) {
    try {
      String json =
          switch (value) {
            case String text -> checked(text);
            case Map<?, ?> fields -> {
              requireStorable(fields, 1);
              yield ValueText.json(fields);
            }
            default -> throw Errors.VALUE_INVALID.because(OBJECTS_ONLY);
          };
      return paths.types().isEmpty() ? json : rewrite(json);
    } catch (JacksonException | NumberFormatException e) {
      throw Errors.VALUE_INVALID.causedBy(e).with(ErrorField.REASON, OBJECTS_ONLY);
    }
  }

  private static String checked(String text) {
    try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text)) {
      if (parser.nextToken() != JsonToken.START_OBJECT
          || parser.skipChildren().nextToken() != null) {
        throw Errors.VALUE_INVALID.because(OBJECTS_ONLY);
      }
      return text;
    }
  }

  private String rewrite(String json) {
    StringWriter text = new StringWriter();
    try (JsonParser from = FACTORY.createParser(ObjectReadContext.empty(), json);
        JsonGenerator to = FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
      while (from.nextToken() != null) {
        paths.copy(from, to);
      }
    }
    return text.toString();
  }

  /** Rejects deep nesting, and NaN and infinity, which {@link ValueText} writes as strings. */
  private static void requireStorable(@Nullable Object value, int depth) {
    switch (value) {
      case Double number when !Double.isFinite(number) -> throw notFinite();
      case Float number when !Float.isFinite(number) -> throw notFinite();
      case Map<?, ?> fields -> requireStorable(fields.values(), depth);
      case Collection<?> _ when depth > MAX_DEPTH ->
          throw Errors.VALUE_INVALID.because("JSON nests at most " + MAX_DEPTH + " levels deep");
      case Collection<?> parts -> parts.forEach(part -> requireStorable(part, depth + 1));
      case null, default -> {}
    }
  }

  private static WeirException notFinite() {
    return Errors.VALUE_INVALID.because("JSON has no NaN and no infinity");
  }
}
