package dev.weir.json;

import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.toolkit.cache.LruCache;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Builds plain values from a parser's tokens. */
final class TokenReader {
  /** Past this, the few bytes of {@code 1e999999999} would take gigabytes to convert or print. */
  private static final int MAX_SCALE = 10_000;

  private static final int MAX_CACHED_NAMES = 512;
  private static final int MAX_CACHED_BYTES = 1 << 20;

  private final int maxDepth;
  private final boolean isStored;

  /** Gives objects with the same keys the same names. Bounded, since keys may be data. */
  private final LruCache<List<String>, FieldNames> names =
      new LruCache<>(MAX_CACHED_NAMES, MAX_CACHED_BYTES, FieldNames::weight);

  TokenReader(int maxDepth, boolean isStored) {
    this.maxDepth = maxDepth;
    this.isStored = isStored;
  }

  /** Reads the object whose opening brace is the current token. */
  Row readRecord(JsonParser parser) {
    return readObject(parser, 1);
  }

  private @Nullable Object readValue(JsonParser parser, JsonToken token, int depth) {
    return switch (token) {
      case VALUE_STRING -> parser.getString();
      case VALUE_NUMBER_INT -> readInteger(parser);
      case VALUE_NUMBER_FLOAT -> readDecimal(parser);
      case VALUE_TRUE -> true;
      case VALUE_FALSE -> false;
      case VALUE_NULL -> null;
      case START_OBJECT -> readObject(parser, deeper(depth));
      case START_ARRAY -> readArray(parser, deeper(depth));
      default -> throw new IllegalStateException("No value starts with " + token);
    };
  }

  private int deeper(int depth) {
    if (depth == maxDepth) {
      throw JsonFailures.tooDeep(maxDepth);
    }
    return depth + 1;
  }

  private Row readObject(JsonParser parser, int depth) {
    List<String> keys = new ArrayList<>();
    List<@Nullable Object> values = new ArrayList<>();
    for (String key = parser.nextName(); key != null; key = parser.nextName()) {
      keys.add(key);
      values.add(readValue(parser, parser.nextToken(), depth));
    }
    if (isStored) {
      numberRepeatedKeys(keys);
    }
    try {
      return Row.wrap(names.computeIfAbsent(keys, () -> FieldNames.of(keys)), values.toArray());
    } catch (IllegalArgumentException _) {
      throw JsonFailures.duplicateKey();
    }
  }

  private static void numberRepeatedKeys(List<String> keys) {
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < keys.size(); i++) {
      while (!seen.add(keys.get(i))) {
        keys.set(i, keys.get(i) + "_" + (i + 1));
      }
    }
  }

  private List<@Nullable Object> readArray(JsonParser parser, int depth) {
    List<@Nullable Object> elements = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      elements.add(readValue(parser, parser.currentToken(), depth));
    }
    return Collections.unmodifiableList(elements);
  }

  private static Object readInteger(JsonParser parser) {
    if (parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
      return parser.getBigIntegerValue();
    }
    return parser.getLongValue();
  }

  private BigDecimal readDecimal(JsonParser parser) {
    BigDecimal value;
    try {
      value = parser.getDecimalValue();
    } catch (NumberFormatException _) {
      throw JsonFailures.numberOutOfRange();
    }
    if (Math.abs((long) value.scale()) > MAX_SCALE && !isStored) {
      throw JsonFailures.numberOutOfRange();
    }
    return value;
  }
}
