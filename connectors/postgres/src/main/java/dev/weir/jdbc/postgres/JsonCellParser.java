package dev.weir.jdbc.postgres;

import dev.weir.api.type.Row;
import java.math.BigDecimal;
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
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;

/** Parses a {@code json} or {@code jsonb} cell into plain values, with exact numbers. */
final class JsonCellParser {
  private static final int MAX_SCALE = 10_000;

  /** Strings have no limit here, because the server has already limited them. */
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(500)
                  .maxNameLength(50_000)
                  .maxNumberLength(1_000)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private JsonCellParser() {}

  static @Nullable Object read(CellCursor cell) {
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), cell.asText())) {
      Object value = valueOf(parser, parser.nextToken());
      if (parser.nextToken() != null) {
        throw new IllegalArgumentException("Text follows the value");
      }
      return value;
    } catch (StreamConstraintsException | NumberFormatException _) {
      throw cell.unrepresentable(
          "the JSON has over 500 levels, a key of over 50,000 characters, or a number of over"
              + " 1,000 digits or 10,000 places");
    } catch (JacksonException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private static @Nullable Object valueOf(JsonParser parser, @Nullable JsonToken token) {
    return switch (token) {
      case null -> throw new IllegalArgumentException("There is no value");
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
        if (number instanceof BigDecimal exact && Math.abs((long) exact.scale()) > MAX_SCALE) {
          throw new NumberFormatException("The exponent is too large");
        }
        yield number instanceof Integer small ? Long.valueOf(small) : number;
      }
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_NULL -> null;
      default -> parser.getString();
    };
  }
}
