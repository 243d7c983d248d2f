package dev.weir.api.format;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A pattern of a whole date, and perhaps of a time. Names of months and days are English. */
public final class DatePattern {
  private final DateTimeFormatter formatter;
  private final boolean isDayFirst;
  private final boolean isYearFirst;
  private final boolean isPlainYearLast;

  private DatePattern(String pattern, DateTimeFormatter formatter) {
    this.formatter = formatter;
    this.isDayFirst = pattern.indexOf('d') < pattern.indexOf('M');
    this.isYearFirst = pattern.startsWith("y") || pattern.startsWith("u");
    this.isPlainYearLast = pattern.matches("(dd?[-/.]MM?|MM?[-/.]dd?)[-/.]yyyy");
  }

  /** If the pattern is invalid, the failure names {@code setting}. */
  public static DatePattern of(String pattern, String setting) {
    DateTimeFormatter formatter = compile(pattern);
    if (formatter == null) {
      throw Errors.CONFIGURATION_INVALID
          .because(
              "must be a pattern with d for the day, M for the month and y for the year, such as dd/MM/yyyy or MM/dd/yyyy HH:mm")
          .with(ErrorField.SETTING, setting);
    }
    return new DatePattern(pattern, formatter);
  }

  boolean isDayFirst() {
    return isDayFirst;
  }

  /** True for a pattern such as dd/MM/yyyy, which tells only the order of day and month. */
  boolean isPlainYearLast() {
    return isPlainYearLast;
  }

  /** True for a pattern such as yyyy-dd-MM, whose dates would be misread as ISO 8601. */
  boolean isYearDayMonth() {
    return isDayFirst && isYearFirst;
  }

  /** Null if the text does not begin like the pattern. A time may follow a pattern of a date. */
  @Nullable ParsedTime read(String text) {
    ParsePosition position = new ParsePosition(0);
    if (formatter.parseUnresolved(text, position) == null) {
      return null;
    }
    String rest = text.substring(position.getIndex());
    if (!rest.isEmpty() && Character.isDigit(rest.charAt(0))) {
      return null;
    }
    TemporalAccessor fields = formatter.parse(text.substring(0, position.getIndex()));
    LocalTime time = fields.query(TemporalQueries.localTime());
    if (time == null) {
      return TimeSpellings.withTime(LocalDate.from(fields), rest);
    }
    ZoneId offset = fields.query(TemporalQueries.offset());
    return rest.isEmpty()
        ? new ParsedTime(
            LocalDate.from(fields).atTime(time),
            offset == null ? fields.query(TemporalQueries.zone()) : offset)
        : null;
  }

  /** Null unless the pattern gives a whole date and, if it has hours, a time: hh needs AM or PM. */
  private static @Nullable DateTimeFormatter compile(String pattern) {
    try {
      DateTimeFormatter formatter = TimePatterns.compile(pattern, Locale.ENGLISH);
      ZonedDateTime sample = ZonedDateTime.of(2026, 11, 25, 13, 14, 15, 0, ZoneOffset.UTC);
      TemporalAccessor fields = formatter.parse(formatter.format(sample));
      boolean losesTime =
          fields.query(TemporalQueries.localTime()) == null
              && (fields.isSupported(ChronoField.HOUR_OF_AMPM)
                  || fields.isSupported(ChronoField.MINUTE_OF_HOUR));
      return LocalDate.from(fields).equals(sample.toLocalDate()) && !losesTime ? formatter : null;
    } catch (IllegalArgumentException | DateTimeException _) {
      return null;
    }
  }
}
