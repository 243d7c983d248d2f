package dev.weir.steps.expression;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;

/** The parts of dates and times, counted as in CEL, and adding or truncating by units. */
final class TimeParts {
  private TimeParts() {}

  static long getFullYear(TemporalAccessor value) {
    return value.getLong(ChronoField.YEAR);
  }

  static long getFullYear(Instant value, ZoneId zone) {
    return getFullYear(value.atZone(zone));
  }

  static long getMonth(TemporalAccessor value) {
    return value.getLong(ChronoField.MONTH_OF_YEAR) - 1;
  }

  static long getMonth(Instant value, ZoneId zone) {
    return getMonth(value.atZone(zone));
  }

  static long getDate(TemporalAccessor value) {
    return value.getLong(ChronoField.DAY_OF_MONTH);
  }

  static long getDate(Instant value, ZoneId zone) {
    return getDate(value.atZone(zone));
  }

  static long getDayOfMonth(TemporalAccessor value) {
    return getDate(value) - 1;
  }

  static long getDayOfMonth(Instant value, ZoneId zone) {
    return getDayOfMonth(value.atZone(zone));
  }

  static long getDayOfYear(TemporalAccessor value) {
    return value.getLong(ChronoField.DAY_OF_YEAR) - 1;
  }

  static long getDayOfYear(Instant value, ZoneId zone) {
    return getDayOfYear(value.atZone(zone));
  }

  /** Sunday is 0. */
  static long getDayOfWeek(TemporalAccessor value) {
    return value.getLong(ChronoField.DAY_OF_WEEK) % 7;
  }

  static long getDayOfWeek(Instant value, ZoneId zone) {
    return getDayOfWeek(value.atZone(zone));
  }

  static long getHours(TemporalAccessor value) {
    return value.getLong(ChronoField.HOUR_OF_DAY);
  }

  static long getHours(Instant value, ZoneId zone) {
    return getHours(value.atZone(zone));
  }

  static long getHours(Duration value) {
    return value.dividedBy(Duration.ofHours(1));
  }

  static long getMinutes(TemporalAccessor value) {
    return value.getLong(ChronoField.MINUTE_OF_HOUR);
  }

  static long getMinutes(Instant value, ZoneId zone) {
    return getMinutes(value.atZone(zone));
  }

  static long getMinutes(Duration value) {
    return value.dividedBy(Duration.ofMinutes(1));
  }

  static long getSeconds(TemporalAccessor value) {
    return value.getLong(ChronoField.SECOND_OF_MINUTE);
  }

  static long getSeconds(Instant value, ZoneId zone) {
    return getSeconds(value.atZone(zone));
  }

  static long getSeconds(Duration value) {
    return value.dividedBy(Duration.ofSeconds(1));
  }

  static long getMilliseconds(TemporalAccessor value) {
    return value.getLong(ChronoField.MILLI_OF_SECOND);
  }

  static long getMilliseconds(Instant value, ZoneId zone) {
    return getMilliseconds(value.atZone(zone));
  }

  static long getMilliseconds(Duration value) {
    return value.toMillis() % 1_000;
  }

  static LocalDate plus(LocalDate value, long count, ChronoUnit unit) {
    return value.plus(count, unit);
  }

  static LocalDateTime plus(LocalDateTime value, long count, ChronoUnit unit) {
    return value.plus(count, unit);
  }

  static Instant plus(Instant value, long count, ChronoUnit unit, ZoneId zone) {
    return Times.inRange(value.atZone(zone).plus(count, unit).toInstant());
  }

  static LocalDate truncate(LocalDate value, ChronoUnit unit) {
    return switch (unit) {
      case YEARS -> value.withDayOfYear(1);
      case MONTHS -> value.withDayOfMonth(1);
      case WEEKS -> value.with(DayOfWeek.MONDAY);
      default -> value;
    };
  }

  static LocalTime truncate(LocalTime value, ChronoUnit unit) {
    return value.truncatedTo(unit);
  }

  static LocalDateTime truncate(LocalDateTime value, ChronoUnit unit) {
    return unit.isDateBased()
        ? truncate(value.toLocalDate(), unit).atStartOfDay()
        : value.truncatedTo(unit);
  }

  static Instant truncate(Instant value, ChronoUnit unit) {
    return unit.isDateBased() ? truncate(value, unit, ZoneOffset.UTC) : value.truncatedTo(unit);
  }

  static Instant truncate(Instant value, ChronoUnit unit, ZoneId zone) {
    ZonedDateTime zoned = value.atZone(zone);
    return unit.isDateBased()
        ? truncate(zoned.toLocalDate(), unit).atStartOfDay(zone).toInstant()
        : zoned.truncatedTo(unit).toInstant();
  }
}
