package dev.weir.steps.expression;

import dev.weir.api.type.Row;
import dev.weir.binding.conversion.ConversionErrors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The operators on texts, bytes, lists and maps. */
final class ContainerOperators {
  private ContainerOperators() {}

  static String add(String left, String right) {
    EvaluationLimits.requireLength((long) left.length() + right.length());
    return left.concat(right);
  }

  static byte[] add(byte[] left, byte[] right) {
    EvaluationLimits.requireLength((long) left.length + right.length);
    byte[] both = Arrays.copyOf(left, left.length + right.length);
    System.arraycopy(right, 0, both, left.length, right.length);
    return both;
  }

  static List<?> add(List<?> left, List<?> right) {
    EvaluationLimits.requireElements((long) left.size() + right.size());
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
      throw ConversionErrors.invalid(index, "the index is outside the list");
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

  /** Returns the map's key that equals this one in CEL, which may be of another Java class. */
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
