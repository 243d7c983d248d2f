package dev.weir.clickhouse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.text.ValueText;
import java.io.StringWriter;
import java.util.Collection;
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

/** Produces the text for a {@code JSON} column. Checking it here avoids a failed insert. */
final class JsonObjects {
  /** Does not cache property names, because they can be long and all different. */
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .build();

  private static final String OBJECTS_ONLY = "a JSON column holds one JSON object";

  /** The parser's limit, which also applies to structs and maps. */
  private static final int MAX_DEPTH = FACTORY.streamReadConstraints().getMaxNestingDepth();

  private JsonObjects() {}

  /** Encodes a struct or a map, or checks a text that already is a JSON object. */
  static String ofObject(Object value, TypedPaths paths) {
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
      return paths.types().isEmpty() ? json : rewrite(json, paths);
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

  private static String rewrite(String json, TypedPaths paths) {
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
