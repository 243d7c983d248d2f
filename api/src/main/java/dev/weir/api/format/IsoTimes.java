package dev.weir.api.format;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Reads times that programs write, in the field order of ISO 8601, many times faster than the JDK's
 * formatters. A field that is out of range is a {@link DateTimeException}. For times that people
 * write, see {@link Spellings}.
 *
 * <p>The {@code sql} methods read a database's output, such as {@code 0044-03-15 12:00:00.5+00 BC}.
 * They take any number of digits and any separator, ignore an offset, and return null if a field is
 * missing, as in {@code infinity}.
 */
public final class IsoTimes {
  private static final int DATE_LENGTH = 10;
  private static final int DATE_TIME_LENGTH = 19;
  private static final int NANO_DIGITS = 9;

  private final CharSequence text;
  private final int end;

  /** Whether each field must have its ISO width, and the last must reach {@link #end}. */
  private final boolean strict;

  private int position;

  private IsoTimes(CharSequence text, int end, boolean strict) {
    this.text = text;
    this.end = end;
    this.strict = strict;
  }

  /** Like {@link Instant#parse}, but a space may replace the T of a time that ends in Z. */
  public static Instant instant(CharSequence text) {
    ParsedTime moment = read(text);
    return moment == null || moment.zone() == null
        ? Instant.parse(text)
        : moment.local().toInstant(ZoneOffset.UTC);
  }

  public static @Nullable LocalDate sqlDate(CharSequence text) {
    return new IsoTimes(text, text.length(), false).date();
  }

  public static @Nullable LocalTime sqlTime(CharSequence text) {
    return new IsoTimes(text, text.length(), false).time();
  }

  public static @Nullable LocalDateTime sqlDateTime(CharSequence text) {
    return new IsoTimes(text, text.length(), false).dateTime();
  }

  /** Reads {@code 2024-01-31} or {@code 2024-01-31T12:30:00[.5][Z]}; null for any other form. */
  static @Nullable ParsedTime read(CharSequence text) {
    int length = text.length();
    if (length < DATE_LENGTH || text.charAt(4) != '-' || text.charAt(7) != '-') {
      return null;
    }
    if (length == DATE_LENGTH) {
      LocalDate date = new IsoTimes(text, length, true).date();
      return date == null ? null : new ParsedTime(date.atStartOfDay(), null);
    }
    boolean isUtc = text.charAt(length - 1) == 'Z';
    int end = isUtc ? length - 1 : length;
    if (end < DATE_TIME_LENGTH
        || (text.charAt(10) != 'T' && text.charAt(10) != ' ')
        || text.charAt(13) != ':'
        || text.charAt(16) != ':') {
      return null;
    }
    LocalDateTime local = new IsoTimes(text, end, true).dateTime();
    return local == null ? null : new ParsedTime(local, isUtc ? ZoneOffset.UTC : null);
  }

  private @Nullable LocalDateTime dateTime() {
    LocalDate date = date();
    LocalTime time = date == null ? null : time();
    return time == null ? null : LocalDateTime.of(date, time);
  }

  private @Nullable LocalDate date() {
    int year = field(4);
    int month = field(2);
    int day = field(2);
    if ((year | month | day) < 0) {
      return null;
    }
    boolean isBc = !strict && text.charAt(end - 1) == 'C';
    return LocalDate.of(isBc ? 1 - year : year, month, day);
  }

  private @Nullable LocalTime time() {
    int hour = field(2);
    int minute = field(2);
    int second = field(2);
    int nanos = position <= end && text.charAt(position - 1) == '.' ? fraction() : 0;
    return (hour | minute | second | nanos) < 0 || (strict && position <= end)
        ? null
        : LocalTime.of(hour, minute, second, nanos);
  }

  private int field(int width) {
    int start = position;
    int value = number();
    return strict && position - 1 - start != width ? -1 : value;
  }

  private int fraction() {
    int start = position;
    int value = number();
    int digits = position - 1 - start;
    return value < 0 || digits > NANO_DIGITS ? -1 : value * Math.powExact(10, NANO_DIGITS - digits);
  }

  /** Reads digits and skips the separator after them. Returns -1 if there is no digit. */
  private int number() {
    int start = position;
    int next = start;
    long value = 0;
    for (; next < end; next++) {
      int digit = text.charAt(next) - '0';
      if (digit < 0 || digit > 9) {
        break;
      }
      value = Math.min(value * 10 + digit, Integer.MAX_VALUE);
    }
    position = next + 1;
    return next == start ? -1 : (int) value;
  }
}
