package dev.weir.steps.expression;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Equality, order and negation. Numbers compare by value, whatever their classes. */
final class Comparisons {
  /** What {@code compare} gives for NaN. Otherwise it gives -1, 0 or 1. */
  private static final long UNORDERED = 2;

  private Comparisons() {}

  static boolean not(boolean value) {
    return !value;
  }

  static boolean isNull(@Nullable Object value) {
    return value == null;
  }

  static boolean isLess(long order) {
    return order < 0;
  }

  static boolean isAtMost(long order) {
    return order <= 0;
  }

  static boolean isGreater(long order) {
    return order == 1;
  }

  static boolean isAtLeast(long order) {
    return order == 0 || order == 1;
  }

  static long compare(long left, long right) {
    return Long.compare(left, right);
  }

  static long compare(double left, double right) {
    return left > right ? 1 : left < right ? -1 : left == right ? 0 : UNORDERED;
  }

  /** Exact, also where the nearest double to the int is the other operand. */
  static long compare(long left, double right) {
    long order = compare((double) left, right);
    if (order != 0) {
      return order;
    }
    return right >= 0x1p63 ? -1 : compare(left, (long) right);
  }

  static long compare(double left, long right) {
    long order = compare(right, left);
    return order == UNORDERED ? order : -order;
  }

  static long compare(BigDecimal left, BigDecimal right) {
    return left.compareTo(right);
  }

  static long compare(boolean left, boolean right) {
    return Boolean.compare(left, right);
  }

  /** By code points, which is also the order of UTF-8. */
  static long compare(String left, String right) {
    for (int i = 0; i < left.length() && i < right.length(); i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }

  static long compare(byte[] left, byte[] right) {
    return Integer.signum(Arrays.compareUnsigned(left, right));
  }

  static long compare(Instant left, Instant right) {
    return Integer.signum(left.compareTo(right));
  }

  static long compare(LocalDate left, LocalDate right) {
    return Integer.signum(left.compareTo(right));
  }

  static long compare(LocalTime left, LocalTime right) {
    return Integer.signum(left.compareTo(right));
  }

  static long compare(LocalDateTime left, LocalDateTime right) {
    return Integer.signum(left.compareTo(right));
  }

  static long compare(Duration left, Duration right) {
    return Integer.signum(left.compareTo(right));
  }

  static boolean equal(long left, long right) {
    return left == right;
  }

  static boolean equal(String left, String right) {
    return left.equals(right);
  }

  /** Values of different types are not equal, except numbers, and a UUID and its text. */
  static boolean equal(@Nullable Object left, @Nullable Object right) {
    return switch (left) {
      case null -> right == null;
      case String text -> text.equals(right instanceof UUID id ? id.toString() : right);
      case Number number ->
          right instanceof Number other && MixedNumbers.compare(number, other) == 0;
      case UUID id -> right instanceof String text ? text.equals(id.toString()) : id.equals(right);
      case byte[] bytes -> right instanceof byte[] other && Arrays.equals(bytes, other);
      case List<?> list -> right instanceof List<?> other && equalLists(list, other);
      case Map<?, ?> map -> right instanceof Map<?, ?> other && equalMaps(map, other);
      default -> left.equals(right);
    };
  }

  private static boolean equalLists(List<?> left, List<?> right) {
    if (left.size() != right.size()) {
      return false;
    }
    for (int i = 0; i < left.size(); i++) {
      if (!equal(left.get(i), right.get(i))) {
        return false;
      }
    }
    return true;
  }

  private static boolean equalMaps(Map<?, ?> left, Map<?, ?> right) {
    return left.size() == right.size()
        && left.keySet().stream()
            .allMatch(key -> right.containsKey(key) && equal(left.get(key), right.get(key)));
  }
}
