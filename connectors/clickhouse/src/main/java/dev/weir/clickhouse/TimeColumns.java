package dev.weir.clickhouse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Write;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;

/**
 * The builders of dates and times. They reject values out of range, which the server would wrap or
 * clamp.
 */
final class TimeColumns {
  private static final LocalDate FIRST_DATE = LocalDate.of(1900, 1, 1);
  private static final LocalDate LAST_DATE = LocalDate.of(2299, 12, 31);
  private static final long SECONDS_PER_DAY = 86_400;
  private static final int NANO_DIGITS = 9;

  private TimeColumns() {}

  /** Days since 1970. */
  record Dates(ColumnBuffer values, int width, long firstDay, long lastDay)
      implements ColumnBuilder.FixedWidth, Write.OfObject {

    static Dates narrow(ColumnBuffer values) {
      return new Dates(values, Short.BYTES, 0, 0xFFFF);
    }

    static Dates wide(ColumnBuffer values) {
      return new Dates(values, Integer.BYTES, FIRST_DATE.toEpochDay(), LAST_DATE.toEpochDay());
    }

    @Override
    public long blankBits() {
      return firstDay;
    }

    @Override
    public void write(Object value) {
      long day = ((LocalDate) value).toEpochDay();
      if (day < firstDay || day > lastDay) {
        throw outside(LocalDate.ofEpochDay(firstDay), LocalDate.ofEpochDay(lastDay), value);
      }
      values.putInteger(day, width);
    }

    @Override
    public Object read(Chunk data, int offset) {
      return LocalDate.ofEpochDay(readCount(data, offset, width, firstDay));
    }
  }

  /** Ticks since 1970 in UTC. A column's time zone only changes how the server shows them. */
  record Timestamps(
      ColumnBuffer values,
      int width,
      int ticksPerSecond,
      int nanosPerTick,
      long firstSecond,
      long lastSecond)
      implements ColumnBuilder.FixedWidth, Write.OfObject {

    static Timestamps narrow(ColumnBuffer values) {
      return new Timestamps(values, Integer.BYTES, 1, tickNanos(0), 0, 0xFFFF_FFFFL);
    }

    static Timestamps wide(ColumnBuffer values, int digits) {
      int ticksPerSecond = Math.powExact(10, digits);
      long endOfCalendar = (LAST_DATE.toEpochDay() + 1) * SECONDS_PER_DAY;
      return new Timestamps(
          values,
          Long.BYTES,
          ticksPerSecond,
          tickNanos(digits),
          FIRST_DATE.toEpochDay() * SECONDS_PER_DAY,
          Math.min(endOfCalendar, Long.MAX_VALUE / ticksPerSecond) - 1);
    }

    @Override
    public void write(Object value) {
      Instant moment = (Instant) value;
      long second = moment.getEpochSecond();
      int nanos = moment.getNano();
      if (second < firstSecond || second > lastSecond) {
        throw outOfRange(second, nanos);
      }
      values.putInteger(second * ticksPerSecond + nanos / nanosPerTick, width);
    }

    @Override
    public Object read(Chunk data, int offset) {
      long ticks = readCount(data, offset, width, firstSecond);
      return Instant.ofEpochSecond(ticks / ticksPerSecond, ticks % ticksPerSecond * nanosPerTick);
    }

    // Takes the parts, so that the Instant does not escape and need not be allocated.
    private WeirException outOfRange(long second, int nanos) {
      return outside(
          Instant.ofEpochSecond(firstSecond),
          Instant.ofEpochSecond(lastSecond),
          Instant.ofEpochSecond(second, nanos));
    }
  }

  /** Ticks since midnight. */
  record Times(ColumnBuffer values, int width, int nanosPerTick)
      implements ColumnBuilder.FixedWidth, Write.OfObject {
    @Override
    public void write(Object value) {
      values.putInteger(((LocalTime) value).toNanoOfDay() / nanosPerTick, width);
    }

    @Override
    public Object read(Chunk data, int offset) {
      return LocalTime.ofNanoOfDay(data.signedAt(offset, width) * nanosPerTick);
    }
  }

  static int tickNanos(int digits) {
    return Math.powExact(10, NANO_DIGITS - digits);
  }

  private static long readCount(Chunk data, int offset, int width, long least) {
    return least < 0 ? data.signedAt(offset, width) : data.unsignedAt(offset, width);
  }

  private static WeirException outside(Object first, Object last, Object value) {
    return Errors.VALUE_INVALID
        .because("the column holds " + first + " to " + last)
        .with(ErrorField.VALUE, value);
  }
}
