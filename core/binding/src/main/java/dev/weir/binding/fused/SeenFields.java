package dev.weir.binding.fused;

import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What stands in for a schema where the format has none: the keys of the records so far. It keeps
 * only those that a step or the table may refer to, so keys that are data cannot make it grow.
 */
final class SeenFields {
  private final Set<String> mentioned;
  final Seen root = new Seen();
  private int size;
  private boolean hasChanged;

  /** The values at one path. */
  static final class Seen {
    /** By binding name, its spellings in the latest struct that had any. */
    private final Map<String, Map<String, Seen>> spellings = new LinkedHashMap<>();

    private @Nullable Seen element;

    /** Whether the latest value that was not null was a list. */
    boolean wasList;

    Stream<Map.Entry<String, Seen>> fields() {
      return spellings.values().stream().flatMap(each -> each.entrySet().stream());
    }

    Seen element() {
      if (element == null) {
        element = new Seen();
      }
      return element;
    }
  }

  SeenFields(Stream<String> names) {
    mentioned = names.map(Field::bindingName).collect(Collectors.toUnmodifiableSet());
  }

  boolean isMentioned(String key) {
    return mentioned.contains(Field.bindingName(key));
  }

  /** Returns whether the record has changed what is known. */
  boolean add(Row record) {
    hasChanged = false;
    add(record, root);
    return hasChanged;
  }

  private void add(@Nullable Object value, Seen seen) {
    if (value != null && seen.wasList != value instanceof List) {
      seen.wasList = !seen.wasList;
      hasChanged = true;
    }
    if (value instanceof List<?> list) {
      list.forEach(element -> add(element, seen.element()));
    } else if (value instanceof Row row) {
      row.names().asList().stream()
          .filter(this::isMentioned)
          .collect(
              Collectors.groupingBy(Field::bindingName, LinkedHashMap::new, Collectors.toSet()))
          .forEach(
              (name, keys) ->
                  spellingsOf(name, keys, seen).forEach((key, field) -> add(row.get(key), field)));
    }
  }

  /** Notes the spellings that a struct has of one name, and returns those that are then known. */
  private Map<String, Seen> spellingsOf(String name, Set<String> keys, Seen struct) {
    Map<String, Seen> known = struct.spellings.getOrDefault(name, Map.of());
    if (known.keySet().equals(keys) || size >= TapeInput.MAX_NODES) {
      return known;
    }
    Map<String, Seen> latest = new HashMap<>();
    keys.forEach(key -> latest.put(key, known.getOrDefault(key, new Seen())));
    size += latest.size() - known.size();
    struct.spellings.put(name, latest);
    hasChanged = true;
    return latest;
  }
}
