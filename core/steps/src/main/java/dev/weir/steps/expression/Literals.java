package dev.weir.steps.expression;

import dev.weir.binding.conversion.ConversionErrors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds the values of list and map literals. */
final class Literals {
  private Literals() {}

  static List<@Nullable Object> list(@Nullable Object[] elements) {
    return Collections.unmodifiableList(Arrays.<@Nullable Object>asList(elements));
  }

  /** The list that a macro fills. */
  static List<@Nullable Object> newList() {
    return new ArrayList<>();
  }

  static Map<Object, @Nullable Object> map(@Nullable Object[] keysAndValues) {
    Map<Object, @Nullable Object> map = LinkedHashMap.newLinkedHashMap(keysAndValues.length / 2);
    for (int i = 0; i < keysAndValues.length; i += 2) {
      Object key = keysAndValues[i];
      if (!(key instanceof String || key instanceof Long || key instanceof Boolean)) {
        throw Failures.expected("a map's key: a string, an int or a bool", key, null);
      }
      if (map.containsKey(key)) {
        throw ConversionErrors.invalid(key, "the map has the same key twice");
      }
      map.put(key, keysAndValues[i + 1]);
    }
    return Collections.unmodifiableMap(map);
  }
}
