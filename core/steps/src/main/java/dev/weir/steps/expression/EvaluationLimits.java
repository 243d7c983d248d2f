package dev.weir.steps.expression;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.format.Tape;
import dev.weir.api.type.Row;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Limits the steps that the macros of one evaluation take, and the size of the values that macros
 * and functions build.
 */
final class EvaluationLimits {
  static final int MAX_LENGTH = 16 << 20;
  static final int MAX_ELEMENTS = 1_000_000;

  private static final int MAX_STEPS = 1_000_000;
  private static final int MAX_DIGITS = 1_000;

  /** Weight is roughly bytes. */
  private static final int MAX_WEIGHT = 64 << 20;

  private static final int WEIGHT_PER_VALUE = 16;

  private static final int MAX_LONG_DIGITS = 19;

  private int steps;
  private long weight;

  /** Checks the length of a text or of bytes, before they are built. */
  static void requireLength(long length) {
    require(length <= MAX_LENGTH, "the result would be longer than " + MAX_LENGTH + " characters");
  }

  static void requireElements(long count) {
    require(count <= MAX_ELEMENTS, "the list would have more than " + MAX_ELEMENTS + " elements");
  }

  static BigDecimal requireDigits(BigDecimal value) {
    require(
        value.scale() <= MAX_DIGITS && value.precision() - value.scale() <= MAX_DIGITS,
        "a decimal has at most " + MAX_DIGITS + " digits on each side of the point");
    return value;
  }

  static int requireScale(long scale) {
    require(-MAX_DIGITS <= scale && scale <= MAX_DIGITS, "a scale is at most " + MAX_DIGITS);
    return (int) scale;
  }

  /** Iterates over a list's elements or a map's keys, for a macro. */
  static Iterator<?> elementsOf(@Nullable Object range, @Nullable String path) {
    return switch (range) {
      case List<?> list -> list.iterator();
      case Row row -> row.names().asList().iterator();
      case Map<?, ?> map -> map.keySet().iterator();
      case null, default -> throw Failures.expected("a list or a map", range, path);
    };
  }

  void reset() {
    steps = 0;
    weight = 0;
  }

  void step() {
    require(++steps <= MAX_STEPS, "the macros take more than " + MAX_STEPS + " steps");
  }

  void append(List<@Nullable Object> list, @Nullable Object element) {
    charge(element);
    list.add(element);
  }

  /** Charges at least as much as {@link #append} would for a value of a {@link Tape}. */
  void chargeTagged(int tag, long bits, @Nullable Object object) {
    weight += tag == Tape.TEXT ? Tape.lengthOf(bits) : tag >= Tape.DECIMAL ? MAX_LONG_DIGITS : 0;
    charge(object);
  }

  /** A shared part counts each time it occurs, since a sink writes each. */
  private void charge(@Nullable Object value) {
    weight += WEIGHT_PER_VALUE;
    switch (value) {
      case String text -> weight += text.length();
      case byte[] bytes -> weight += bytes.length;
      case BigDecimal number -> weight += number.precision();
      case List<?> list -> list.forEach(this::charge);
      case Row row -> {
        for (int i = 0; i < row.size(); i++) {
          charge(row.valueAt(i));
        }
      }
      case Map<?, ?> map -> {
        map.keySet().forEach(this::charge);
        map.values().forEach(this::charge);
      }
      case null, default -> {}
    }
    require(weight <= MAX_WEIGHT, "the macros build more than 64 MiB");
  }

  private static void require(boolean holds, String reason) {
    if (!holds) {
      throw Errors.VALUE_INVALID.because(reason).with(ErrorField.REMEDY, "Make it smaller.");
    }
  }
}
