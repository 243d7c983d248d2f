package dev.weir.steps.expression;

import dev.weir.api.type.Row;
import dev.weir.binding.conversion.Refusals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The operators on texts, bytes, lists and maps. */
final class Containers {
  private Containers() {}

  static String add(String left, String right) {
    Budget.requireLength((long) left.length() + right.length());
    return left.concat(right);
  }

  static byte[] add(byte[] left, byte[] right) {
    Budget.requireLength((long) left.length + right.length);
    byte[] both = Arrays.copyOf(left, left.length + right.length);
    System.arraycopy(right, 0, both, left.length, right.length);
    return both;
  }

  static List<?> add(List<?> left, List<?> right) {
    Budget.requireElements((long) left.size() + right.size());
    List<@Nullable Object> both = new ArrayList<>(left);
    both.addAll(right);
    return Collections.unmodifiableList(both);
  }

  static boolean in(@Nullable Object value, List<?> list) {
    for (Object element : list) {
      if (Comparisons.equal(value, element)) {
        return true;
      }
    }
    return false;
  }

  static boolean in(@Nullable Object key, Map<?, ?> map) {
    return key != null && map.containsKey(asKey(key, map));
  }

  static @Nullable Object index(List<?> list, long index) {
    if (index < 0 || index >= list.size()) {
      throw Refusals.invalid(index, "the index is outside the list");
    }
    return list.get((int) index);
  }

  static @Nullable Object index(Map<?, ?> map, Object key) {
    Object found = asKey(key, map);
    if (!(map instanceof Row) && !map.containsKey(found)) {
      throw Failures.noKey(null);
    }
    return map.get(found);
  }

  /** The map's own key that equals this one, which may be of another class. */
  private static Object asKey(Object key, Map<?, ?> map) {
    if (key instanceof String || map.containsKey(key)) {
      return key;
    }
    for (Object own : map.keySet()) {
      if (own != null && Comparisons.equal(key, own)) {
        return own;
      }
      if (key instanceof Long && own instanceof Long) {
        break;
      }
    }
    return key;
  }
}
