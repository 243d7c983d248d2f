package dev.weir.jdbc.postgres;

import dev.weir.api.type.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Reads a cell of JSON, which the server has checked, as plain values with exact numbers. */
final class JsonText {
  private static final JsonFactory JSON = new JsonFactory();

  private JsonText() {}

  static @Nullable Object read(Cells cell) {
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), cell.asText())) {
      return valueOf(parser, parser.nextToken());
    } catch (JacksonException | NumberFormatException _) {
      throw cell.refusal("the JSON nests too deep, or has too long a number");
    }
  }

  private static @Nullable Object valueOf(JsonParser parser, JsonToken token) {
    return switch (token) {
      case START_OBJECT -> {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
          fields.put(name, valueOf(parser, parser.nextToken()));
        }
        yield Row.copyOf(fields);
      }
      case START_ARRAY -> {
        List<@Nullable Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(valueOf(parser, parser.currentToken()));
        }
        yield Collections.unmodifiableList(items);
      }
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> {
        Number number = parser.getNumberValueExact();
        yield number instanceof Integer small ? Long.valueOf(small) : number;
      }
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_NULL -> null;
      default -> parser.getString();
    };
  }
}
