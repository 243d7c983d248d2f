package dev.weir.api.config.model;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers with units. Malformed or overflowing text throws an unchecked exception. */
public final class Quantities {
  public static final String DURATION = "(\\d+(\\.\\d+)? ?(ms|s|m|h|d) ?)+";
  public static final String SIZE = "\\d+(\\.\\d+)? ?([KkMGT]i?)?B";

  private static final int MAX_LENGTH = 64;
  private static final Pattern TERM = Pattern.compile("\\G(\\d+(?:\\.\\d+)?) ?([A-Za-z]+) ?");

  /** Largest first. */
  private static final List<Unit> NANOSECONDS =
      List.of(
          new Unit("d", 86_400_000_000_000L),
          new Unit("h", 3_600_000_000_000L),
          new Unit("m", 60_000_000_000L),
          new Unit("s", 1_000_000_000L),
          new Unit("ms", 1_000_000L));

  private static final List<Unit> BYTES =
      List.of(
          new Unit("TiB", 1L << 40),
          new Unit("GiB", 1L << 30),
          new Unit("MiB", 1L << 20),
          new Unit("KiB", 1L << 10),
          new Unit("TB", 1_000_000_000_000L),
          new Unit("GB", 1_000_000_000L),
          new Unit("MB", 1_000_000L),
          new Unit("KB", 1_000L),
          new Unit("kB", 1_000L),
          new Unit("B", 1L));

  private record Unit(String name, long size) {}

  private Quantities() {}

  static Duration duration(String text) {
    return text.equals("0") ? Duration.ZERO : Duration.ofNanos(sum(text, NANOSECONDS));
  }

  static long bytes(String text) {
    return sum(text, BYTES);
  }

  /** In the largest unit that holds it exactly. */
  public static String written(Duration duration) {
    long nanos = duration.toNanos();
    return NANOSECONDS.stream()
        .filter(unit -> nanos != 0 && nanos % unit.size == 0)
        .findFirst()
        .map(unit -> nanos / unit.size + unit.name)
        .orElse(BigDecimal.valueOf(nanos, 9).stripTrailingZeros().toPlainString() + "s");
  }

  private static long sum(String text, List<Unit> units) {
    Matcher term = TERM.matcher(text);
    long total = 0;
    while (text.length() <= MAX_LENGTH && term.find()) {
      total = Math.addExact(total, multiply(term.group(1), size(term.group(2), units)));
      if (term.end() == text.length()) {
        return total;
      }
    }
    throw new IllegalArgumentException();
  }

  private static long multiply(String number, long size) {
    return number.contains(".")
        ? new BigDecimal(number).multiply(BigDecimal.valueOf(size)).longValueExact()
        : Math.multiplyExact(Long.parseLong(number), size);
  }

  private static long size(String name, List<Unit> units) {
    for (Unit unit : units) {
      if (unit.name.equals(name)) {
        return unit.size;
      }
    }
    throw new IllegalArgumentException();
  }
}
