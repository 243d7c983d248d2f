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
  private int position;

  private IsoTimes(CharSequence text) {
    this.text = text;
  }

  /** Like {@link Instant#parse}, but a space may replace the T. */
  public static Instant instant(CharSequence text) {
    ParsedTime moment = read(text, true);
    return moment != null && moment.zone() instanceof ZoneOffset offset
        ? moment.local().toInstant(offset)
        : Instant.parse(text);
  }

  public static @Nullable LocalDate sqlDate(CharSequence text) {
    return new IsoTimes(text).date();
  }

  public static @Nullable LocalTime sqlTime(CharSequence text) {
    return new IsoTimes(text).time();
  }

  public static @Nullable LocalDateTime sqlDateTime(CharSequence text) {
    return new IsoTimes(text).dateTime();
  }

  /**
   * Reads {@code 2024-01-31} or {@code 2024-01-31T12:30:00[.5][Z]}; null for any other form.
   *
   * @param offsets whether {@code +02}, {@code +0200} or {@code +02:00} may replace the Z
   */
  static @Nullable ParsedTime read(CharSequence text, boolean offsets) {
    int length = text.length();
    if (length != DATE_LENGTH && !hasClock(text)) {
      return null;
    }
    LocalDate date = isoDate(text);
    if (date == null) {
      return null;
    }
    if (length == DATE_LENGTH) {
      return new ParsedTime(date.atStartOfDay(), null);
    }
    int end = DATE_TIME_LENGTH;
    int nanos = 0;
    if (end < length && text.charAt(end) == '.') {
      int digits = 0;
      for (end++; end < length && digits < NANO_DIGITS && isDigit(text.charAt(end)); end++) {
        nanos = nanos * 10 + text.charAt(end) - '0';
        digits++;
      }
      nanos = digits == 0 ? -1 : nanos * Math.powExact(10, NANO_DIGITS - digits);
    }
    int hour = twoDigits(text, 11);
    int minute = twoDigits(text, 14);
    int second = twoDigits(text, 17);
    if ((hour | minute | second | nanos) < 0) {
      return null;
    }
    ZoneOffset offset = end == length ? null : offsetAt(text, end, offsets);
    return offset == null && end < length
        ? null
        : new ParsedTime(date.atTime(hour, minute, second, nanos), offset);
  }

  private static boolean hasClock(CharSequence text) {
    return text.length() >= DATE_TIME_LENGTH
        && (text.charAt(10) == 'T' || text.charAt(10) == ' ')
        && text.charAt(13) == ':'
        && text.charAt(16) == ':';
  }

  private static @Nullable LocalDate isoDate(CharSequence text) {
    int century = twoDigits(text, 0);
    int year = twoDigits(text, 2);
    int month = twoDigits(text, 5);
    int day = twoDigits(text, 8);
    return (century | year | month | day) < 0 || text.charAt(4) != '-' || text.charAt(7) != '-'
        ? null
        : LocalDate.of(100 * century + year, month, day);
  }

  /** The offset that is all the rest of the text, or else null. */
  private static @Nullable ZoneOffset offsetAt(CharSequence text, int start, boolean offsets) {
    int length = text.length() - start;
    char sign = text.charAt(start);
    if (length == 1) {
      return sign == 'Z' ? ZoneOffset.UTC : null;
    }
    boolean hasMinutes = length == 5 || (length == 6 && text.charAt(start + 3) == ':');
    if (!offsets || (sign != '+' && sign != '-') || (length != 3 && !hasMinutes)) {
      return null;
    }
    int hours = twoDigits(text, start + 1);
    int minutes = hasMinutes ? twoDigits(text, start + length - 2) : 0;
    if ((hours | minutes) < 0) {
      return null;
    }
    return sign == '+'
        ? ZoneOffset.ofHoursMinutes(hours, minutes)
        : ZoneOffset.ofHoursMinutes(-hours, -minutes);
  }

  /** Returns -1 unless both are digits. */
  static int twoDigits(CharSequence text, int start) {
    char tens = text.charAt(start);
    char ones = text.charAt(start + 1);
    return isDigit(tens) && isDigit(ones) ? 10 * (tens - '0') + ones - '0' : -1;
  }

  private static boolean isDigit(char found) {
    return found >= '0' && found <= '9';
  }

  private @Nullable LocalDateTime dateTime() {
    LocalDate date = date();
    LocalTime time = date == null ? null : time();
    return time == null ? null : LocalDateTime.of(date, time);
  }

  private @Nullable LocalDate date() {
    int year = number();
    int month = number();
    int day = number();
    if ((year | month | day) < 0) {
      return null;
    }
    boolean isBc = text.charAt(text.length() - 1) == 'C';
    return LocalDate.of(isBc ? 1 - year : year, month, day);
  }

  private @Nullable LocalTime time() {
    int hour = number();
    int minute = number();
    int second = number();
    int nanos = position <= text.length() && text.charAt(position - 1) == '.' ? fraction() : 0;
    return (hour | minute | second | nanos) < 0 ? null : LocalTime.of(hour, minute, second, nanos);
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
    for (; next < text.length(); next++) {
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
