package dev.weir.clickhouse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Write;
import dev.weir.api.type.Type;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;

/**
 * Dates and times. Their writers reject values out of range, which the server would wrap or clamp.
 */
final class TimeTypes {
  private static final long FIRST_DAY = LocalDate.of(1900, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(2299, 12, 31).toEpochDay();
  private static final long SECONDS_PER_DAY = 86_400;

  private TimeTypes() {}

  /** Days since 1970, in two unsigned bytes or four signed ones. The first day is the blank one. */
  static NativeType date(String name, int width) {
    long first = width == 2 ? 0 : FIRST_DAY;
    long last = width == 2 ? 0xFFFF : LAST_DAY;
    FixedWidthColumn.Reader reader =
        (data, at) ->
            LocalDate.ofEpochDay(width == 2 ? data.unsignedAt(at, 2) : data.signedAt(at, 4));
    return NativeType.scalar(
        name,
        Type.DATE,
        into ->
            new FixedWidthColumn(into, width, first, dateWriter(into, width, first, last), reader));
  }

  private static Write.OfObject dateWriter(ColumnBuffer into, int width, long first, long last) {
    return value -> {
      long day = ((LocalDate) value).toEpochDay();
      if (day < first || day > last) {
        throw outside(LocalDate.ofEpochDay(first), LocalDate.ofEpochDay(last), value);
      }
      into.putInteger(day, width);
    };
  }

  /**
   * Ticks since 1970 in UTC, in four unsigned bytes or eight signed ones. A column's time zone only
   * changes how the server shows them.
   */
  static NativeType timestamp(String name, int width, int digits) {
    int ticksPerSecond = Math.powExact(10, digits);
    return NativeType.fixedWidth(
        name,
        new Type.Timestamp(digits),
        width,
        into -> timestampWriter(into, width, digits),
        (data, at) -> {
          long ticks = data.unsignedAt(at, width);
          return Instant.ofEpochSecond(
              ticks / ticksPerSecond, ticks % ticksPerSecond * tickNanos(digits));
        });
  }

  private static Write.OfObject timestampWriter(ColumnBuffer into, int width, int digits) {
    int ticksPerSecond = Math.powExact(10, digits);
    int nanosPerTick = tickNanos(digits);
    long end = Math.min((LAST_DAY + 1) * SECONDS_PER_DAY, Long.MAX_VALUE / ticksPerSecond);
    long first = width == 4 ? 0 : FIRST_DAY * SECONDS_PER_DAY;
    long last = width == 4 ? 0xFFFF_FFFFL : end - 1;
    return value -> {
      Instant moment = (Instant) value;
      long second = moment.getEpochSecond();
      int nanos = moment.getNano();
      if (second < first || second > last) {
        throw outOfRange(first, last, second, nanos);
      }
      into.putInteger(second * ticksPerSecond + nanos / nanosPerTick, width);
    };
  }

  // Takes the parts, so that the Instant does not escape and need not be allocated.
  private static WeirException outOfRange(long first, long last, long second, int nanos) {
    return outside(
        Instant.ofEpochSecond(first),
        Instant.ofEpochSecond(last),
        Instant.ofEpochSecond(second, nanos));
  }

  /** Ticks since midnight. */
  static NativeType time(String name, int width, int digits) {
    int nanosPerTick = tickNanos(digits);
    return NativeType.fixedWidth(
        name,
        new Type.Time(digits),
        width,
        into ->
            (Write.OfObject)
                value -> into.putInteger(((LocalTime) value).toNanoOfDay() / nanosPerTick, width),
        (data, at) -> LocalTime.ofNanoOfDay(data.signedAt(at, width) * nanosPerTick));
  }

  static int tickNanos(int digits) {
    return Math.powExact(10, 9 - digits);
  }

  private static WeirException outside(Object first, Object last, Object value) {
    return Errors.VALUE_INVALID
        .because("the column holds " + first + " to " + last)
        .with(ErrorField.VALUE, value);
  }
}
