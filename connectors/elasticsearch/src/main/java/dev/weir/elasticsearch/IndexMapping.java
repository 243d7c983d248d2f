package dev.weir.elasticsearch;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.toolkit.text.ValueText;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Knows which fields an index maps as whole numbers. By default the server accepts 1.5 for such a
 * field, keeps it in the document's source, and searches and sums it as 1. The sink rejects that
 * record instead. Thread-safe.
 */
final class IndexMapping {
  private static final Set<String> WHOLE_TYPES = Set.of("long", "integer", "short", "byte");
  private static final Pattern NUMBER = Pattern.compile("[\\s\\d.eE+-]+");
  private static final int MAX_NUMBER_LENGTH = 1_000;
  private static final int MAX_FRACTION_FIELDS = 200;
  private static final int ENTRY_BYTES = 80;

  /** Bounds the paths that are remembered for an index that does not map new fields. */
  private static final int MAX_UNMAPPED_BYTES = 16 << 10;

  /** For each path that is mapped or has had a fraction, whether it holds whole numbers. */
  private final Map<String, Boolean> isWhole = new ConcurrentHashMap<>();

  private final AtomicLong mappedBytes = new AtomicLong();
  private final AtomicLong unmappedBytes = new AtomicLong();

  /**
   * Adds the fields of a {@code _mapping} reply. Of the indexes behind an alias or a data stream,
   * only the last by name is used.
   */
  void add(JsonNode byIndex) {
    byIndex.propertyNames().stream()
        .max(Comparator.naturalOrder())
        .ifPresent(index -> collect("", byIndex.get(index).path("mappings")));
  }

  long sizeBytes() {
    return mappedBytes.get() + MAX_UNMAPPED_BYTES;
  }

  /**
   * The request body that creates an index in which no number is truncated. The server infers a
   * field's type from its first value alone, so each field with a fraction in any of these rows is
   * mapped as a double.
   */
  static ObjectNode definition(Stream<Row> rows, boolean detectsDates) {
    Set<String> fractions = new LinkedHashSet<>();
    rows.forEach(
        row ->
            forEachLeaf(
                "",
                row,
                (path, value) -> {
                  if (hasFractionalType(value) && fractions.size() < MAX_FRACTION_FIELDS) {
                    fractions.add(path);
                  }
                }));
    ObjectNode index = JsonMapper.shared().createObjectNode();
    index.putObject("settings").put("index.mapping.coerce", false);
    ArrayNode templates =
        index
            .putObject("mappings")
            .put("date_detection", detectsDates)
            .putArray("dynamic_templates");
    asDouble(templates, "double");
    fractions.stream()
        .filter(path -> !path.contains("*"))
        .forEach(path -> asDouble(templates, "long").put("path_match", path));
    return index;
  }

  /**
   * True if one of these is the first fraction in a field that the cached mapping lacks. The
   * mapping must then be read again, since an earlier row may have made that field a whole number.
   */
  boolean hasNewField(Map<String, Object> fractions) {
    boolean hasNew = false;
    for (String path : fractions.keySet()) {
      if (!isWhole.containsKey(path)
          && unmappedBytes.addAndGet(bytesOf(path)) <= MAX_UNMAPPED_BYTES) {
        isWhole.putIfAbsent(path, false);
        hasNew = true;
      }
    }
    return hasNew;
  }

  /** The record error of a row that has a fraction for a whole number, or null. */
  @Nullable WeirException checkFractions(Map<String, Object> fractions) {
    for (Map.Entry<String, Object> fraction : fractions.entrySet()) {
      if (isWhole.getOrDefault(fraction.getKey(), false)) {
        return fractionError(fraction.getKey(), fraction.getValue());
      }
    }
    return null;
  }

  /** The row's fractions by path, except in fields that are known to take them. */
  Map<String, Object> fractionsIn(Row row) {

    Map<String, Object> fractions = new LinkedHashMap<>();
    forEachLeaf(
        "",
        row,
        (path, value) -> {
          if (!(value instanceof Long) && isWhole.getOrDefault(path, true) && hasFraction(value)) {
            fractions.putIfAbsent(path, value);
          }
        });
    return fractions;
  }

  private static WeirException fractionError(String path, Object value) {
    return Errors.VALUE_INVALID
        .because("the index holds the field as a whole number")
        .with(ErrorField.FIELD, path)
        .with(ErrorField.VALUE, value)
        .with(
            ErrorField.REMEDY, "Round it, map it as a double, or set coerce: true in its mapping.");
  }

  private void collect(String prefix, JsonNode object) {
    for (Map.Entry<String, JsonNode> property : object.path("properties").properties()) {
      String path = prefix + property.getKey();
      JsonNode field = property.getValue();
      boolean whole =
          WHOLE_TYPES.contains(field.path("type").asString(""))
              && !field.path("coerce").asBoolean(false);
      if (isWhole.put(path, whole) == null) {
        mappedBytes.addAndGet(bytesOf(path));
      }
      collect(path + ".", field);
    }
  }

  private static long bytesOf(String path) {
    return ENTRY_BYTES + 2L * path.length();
  }

  private static ObjectNode asDouble(ArrayNode templates, String detected) {
    ObjectNode template = templates.addObject().putObject("fractions_" + templates.size());
    template.put("match_mapping_type", detected).putObject("mapping").put("type", "double");
    return template;
  }

  /** A list's elements have the list's own path. */
  private static void forEachLeaf(
      String path, @Nullable Object value, BiConsumer<String, Object> action) {
    switch (value) {
      case null -> {}
      case Row row -> {
        for (int i = 0; i < row.size(); i++) {
          forEachLeaf(childPath(path, row.names().asList().get(i)), row.valueAt(i), action);
        }
      }
      case Map<?, ?> map ->
          map.forEach((key, each) -> forEachLeaf(childPath(path, ValueText.of(key)), each, action));
      case Collection<?> elements -> elements.forEach(each -> forEachLeaf(path, each, action));
      default -> action.accept(path, value);
    }
  }

  private static String childPath(String path, String name) {
    return path.isEmpty() ? name : path + "." + name;
  }

  private static boolean hasFractionalType(Object value) {
    return value instanceof BigDecimal || value instanceof Double || value instanceof Float;
  }

  /** Text counts too, since the server parses numbers from text. It rejects other text itself. */
  private static boolean hasFraction(Object value) {
    String text = value.toString();
    try {
      return text.length() <= MAX_NUMBER_LENGTH
          && NUMBER.matcher(text).matches()
          && new BigDecimal(text.strip()).stripTrailingZeros().scale() > 0;
    } catch (NumberFormatException | ArithmeticException _) {
      return false;
    }
  }
}
