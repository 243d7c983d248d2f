package dev.weir.steps.expression;

import dev.weir.api.format.Spellings;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;

/** Makes, parses and formats dates and times. Nothing here depends on the JVM's zone or locale. */
final class TimeFunctions {
  private static final long MICROS_PER_SECOND = 1_000_000;

  private TimeFunctions() {}

  static Instant timestamp(Instant value) {
    return value;
  }

  static Instant timestamp(String text) {
    return Times.inRange(Spellings.current().toInstant(text));
  }

  static Instant timestamp(long unixSeconds) {
    return fromUnixSeconds(unixSeconds);
  }

  static Instant timestamp(LocalDateTime local, ZoneId zone) {
    return Times.inZone(local, zone);
  }

  static Instant timestamp(LocalDate date, ZoneId zone) {
    return Times.inRange(date.atStartOfDay(zone).toInstant());
  }

  static Duration duration(Duration value) {
    return value;
  }

  static Duration duration(String text) {
    return text.contains("P")
        ? Times.inRange(Spellings.toDuration(text))
        : Times.parseDuration(text);
  }

  static LocalDate date(LocalDate value) {
    return value;
  }

  static LocalDate date(String text) {
    return Spellings.current().toDate(text);
  }

  static LocalDate date(LocalDateTime value) {
    return value.toLocalDate();
  }

  static LocalDate date(Instant value, ZoneId zone) {
    return LocalDate.ofInstant(value, zone);
  }

  static LocalDate date(long year, long month, long day) {
    return LocalDate.of(Math.toIntExact(year), Math.toIntExact(month), Math.toIntExact(day));
  }

  static LocalTime time(LocalTime value) {
    return value;
  }

  static LocalTime time(String text) {
    return Spellings.toTime(text);
  }

  static LocalTime time(LocalDateTime value) {
    return value.toLocalTime();
  }

  static LocalTime time(Instant value, ZoneId zone) {
    return LocalTime.ofInstant(value, zone);
  }

  static LocalTime time(long hour, long minute, long second) {
    return LocalTime.of(Math.toIntExact(hour), Math.toIntExact(minute), Math.toIntExact(second));
  }

  static LocalDateTime datetime(LocalDateTime value) {
    return value;
  }

  static LocalDateTime datetime(String text) {
    return Spellings.current().toLocalDateTime(text);
  }

  static LocalDateTime datetime(LocalDate date, LocalTime time) {
    return date.atTime(time);
  }

  static LocalDateTime datetime(Instant value, ZoneId zone) {
    return LocalDateTime.ofInstant(value, zone);
  }

  static Instant fromUnixSeconds(long seconds) {
    return Times.inRange(Instant.ofEpochSecond(seconds));
  }

  static Instant fromUnixSeconds(BigDecimal seconds) {
    return Times.inRange(Instant.EPOCH.plus(Times.ofSeconds(seconds)));
  }

  static Instant fromUnixMillis(long millis) {
    return Times.inRange(Instant.ofEpochMilli(millis));
  }

  static Instant fromUnixMicros(long micros) {
    return Times.inRange(Instant.EPOCH.plus(micros, ChronoUnit.MICROS));
  }

  static long toUnixSeconds(Instant value) {
    return value.getEpochSecond();
  }

  static long toUnixMillis(Instant value) {
    return value.toEpochMilli();
  }

  static long toUnixMicros(Instant value) {
    return Math.addExact(
        Math.multiplyExact(value.getEpochSecond(), MICROS_PER_SECOND),
        value.getLong(ChronoField.MICRO_OF_SECOND));
  }

  static LocalDate parseDate(String text, DateTimeFormatter pattern) {
    return pattern.parse(text, LocalDate::from);
  }

  static LocalTime parseTime(String text, DateTimeFormatter pattern) {
    return pattern.parse(text, LocalTime::from);
  }

  static LocalDateTime parseDatetime(String text, DateTimeFormatter pattern) {
    return pattern.parse(text, LocalDateTime::from);
  }

  /** An offset or a zone in the text wins over the one that is given. */
  static Instant parseTimestamp(String text, DateTimeFormatter pattern, ZoneId zone) {
    TemporalAccessor parsed = pattern.parse(text);
    return parsed.isSupported(ChronoField.INSTANT_SECONDS)
        ? Times.inRange(Instant.from(parsed))
        : Times.inZone(LocalDateTime.from(parsed), zone);
  }

  static String format(Instant value, DateTimeFormatter pattern, ZoneId zone) {
    return pattern.format(value.atZone(zone));
  }

  static String format(LocalDateTime value, DateTimeFormatter pattern) {
    return pattern.format(value);
  }

  static String format(LocalDate value, DateTimeFormatter pattern) {
    return pattern.format(value);
  }

  static String format(LocalTime value, DateTimeFormatter pattern) {
    return pattern.format(value);
  }
}
