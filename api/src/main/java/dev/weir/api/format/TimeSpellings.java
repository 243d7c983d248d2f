package dev.weir.api.format;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses dates and times as people write them.
 *
 * @param pattern is tried first, and gives the order of day and month to the other spellings
 */
record TimeSpellings(@Nullable DatePattern pattern, SpellingFailures failures) {
  private static final int NANO_DIGITS = 9;
  private static final int MAX_LENGTH = 100;
  private static final int PLAIN_DATE_LENGTH = 10;
  private static final int MONTHS = 12;

  private static final String YEAR = "(?<year>\\d{4})";
  private static final String DAY = "(?<day>\\d{1,2})";
  private static final String MONTH = "(?<month>\\d{1,2})";
  private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?";
  private static final String NAMED_MONTH = "(?<month>[a-z]{3,9})\\.?";
  private static final String NUMBERED_DAY = DAY + "(?:st|nd|rd|th|\\.)?";
  private static final String CLOCK =
      "(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9})?)?)?(?: ?(?<half>[ap])\\.?m\\.?)?";

  private static final List<Pattern> UNAMBIGUOUS_DATES =
      List.of(
          date(YEAR + "[-/.]" + MONTH + "[-/.]" + DAY),
          date("(?<year>[+-]\\d{4,9})-" + MONTH + "-" + DAY),
          date("(?=19|20)" + YEAR + "(?<month>\\d\\d)(?<day>\\d\\d)"),
          date(WEEKDAY + NUMBERED_DAY + "[-/ ]?" + NAMED_MONTH + ",?[-/ ]?" + YEAR),
          date(WEEKDAY + NAMED_MONTH + "[-/ ]" + NUMBERED_DAY + "(?:, ?|[-/ ])" + YEAR));
  private static final Pattern YEAR_LAST =
      date("(?<first>\\d{1,2})(?<mark>[-/.]) ?(?<second>\\d{1,2})\\k<mark> ?" + YEAR);
  private static final Pattern TIME_OF_DAY = Pattern.compile(CLOCK, Pattern.CASE_INSENSITIVE);
  private static final Pattern TIME_AFTER_DATE =
      Pattern.compile(
          "(?:T|,? +)" + CLOCK + " ?(?<zone>Z|UTC|GMT)?(?<offset>[+-]\\d\\d(?::?\\d\\d){0,2})?",
          Pattern.CASE_INSENSITIVE);

  static boolean matches(String written) {
    String text = Spellings.strip(written);
    return TIME_OF_DAY.matcher(text).matches()
        || YEAR_LAST.matcher(text).lookingAt()
        || UNAMBIGUOUS_DATES.stream()
            .map(spelling -> spelling.matcher(text))
            .anyMatch(date -> date.lookingAt() && monthOf(date.group("month")) >= 0);
  }

  ParsedTime read(CharSequence written) {
    ParsedTime parsed;
    try {
      // A pattern may give another meaning to what looks like an offset.
      parsed =
          pattern == null || !pattern.isYearDayMonth()
              ? IsoTimes.read(written, pattern == null)
              : null;
      parsed = parsed == null ? plainYearLast(written) : parsed;
      parsed = parsed == null ? byPatternOrUsual(Spellings.strip(written.toString())) : parsed;
    } catch (DateTimeException _) {
      throw SpellingFailures.invalid(
          written.toString(),
          "the text is not a valid date or time",
          pattern == null ? "Correct the value." : "Correct the value, or its pattern.");
    }
    if (parsed == null) {
      throw failures.needsPattern(
          written.toString(),
          "the text is not a date in a known spelling, with a year of four digits");
    }
    return parsed;
  }

  /** The fast path for a date such as 31.01.2024; null for any other form. */
  private @Nullable ParsedTime plainYearLast(CharSequence text) {
    if (text.length() != PLAIN_DATE_LENGTH || (pattern != null && !pattern.isPlainYearLast())) {
      return null;
    }
    char mark = text.charAt(2);
    int first = IsoTimes.twoDigits(text, 0);
    int second = IsoTimes.twoDigits(text, 3);
    int century = IsoTimes.twoDigits(text, 6);
    int year = IsoTimes.twoDigits(text, 8);
    if ("-/.".indexOf(mark) < 0
        || text.charAt(5) != mark
        || (first | second | year) < 0
        || century < 1) {
      return null;
    }
    return withTime(yearLast(first, mark, second, 100 * century + year, text), "");
  }

  private @Nullable ParsedTime byPatternOrUsual(String text) {
    if (text.length() > MAX_LENGTH) {
      return null;
    }
    ParsedTime parsed = pattern == null ? null : pattern.read(text);
    return parsed == null ? usual(text) : parsed;
  }

  static LocalTime timeOfDay(String written) {
    Matcher clock = TIME_OF_DAY.matcher(Spellings.strip(written));
    try {
      if (clock.matches()) {
        return timeOf(clock);
      }
    } catch (DateTimeException _) {
      // Refused below, like any other text.
    }
    throw SpellingFailures.invalid(
        written, "the text is not a time of day", "Write it like 14:30, 14:30:15.5 or 2:30 PM.");
  }

  /** Null unless {@code rest}, which follows the date, is a time or nothing. */
  static @Nullable ParsedTime withTime(LocalDate date, String rest) {
    if (rest.isEmpty()) {
      return new ParsedTime(date.atStartOfDay(), null);
    }
    Matcher clock = TIME_AFTER_DATE.matcher(rest);
    if (!clock.matches()) {
      return null;
    }
    String offset = clock.group("offset");
    ZoneId named = clock.group("zone") == null ? null : ZoneOffset.UTC;
    return new ParsedTime(
        date.atTime(timeOf(clock)), offset == null ? named : ZoneOffset.of(offset));
  }

  private @Nullable ParsedTime usual(String text) {
    if (pattern != null && pattern.isYearDayMonth()) {
      return null;
    }
    for (Pattern spelling : UNAMBIGUOUS_DATES) {
      Matcher date = spelling.matcher(text);
      int month = date.lookingAt() ? monthOf(date.group("month")) : -1;
      if (month >= 0) {
        return withTime(
            LocalDate.of(number(date, "year"), month, number(date, "day")),
            text.substring(date.end()));
      }
    }
    Matcher date = YEAR_LAST.matcher(text);
    return date.lookingAt() ? withTime(yearLast(date, text), text.substring(date.end())) : null;
  }

  private LocalDate yearLast(Matcher date, String text) {
    char mark = date.group("mark").charAt(0);
    return yearLast(
        number(date, "first"), mark, number(date, "second"), number(date, "year"), text);
  }

  private LocalDate yearLast(int first, char mark, int second, int year, CharSequence text) {
    // Countries that write dates with points put the day first.
    boolean isDayFirst = pattern == null ? mark == '.' || first > MONTHS : pattern.isDayFirst();
    if (pattern == null && !isDayFirst && second <= MONTHS && first != second) {
      throw failures.needsPattern(
          text.toString(), "the date is ambiguous: the day or the month may come first");
    }
    return LocalDate.of(year, isDayFirst ? second : first, isDayFirst ? first : second);
  }

  /** The month with this number, or whose English name begins so, or else -1. */
  private static int monthOf(String text) {
    if (Character.isDigit(text.charAt(0))) {
      return Integer.parseInt(text);
    }
    for (Month month : Month.values()) {
      if (month.name().regionMatches(true, 0, text, 0, text.length())) {
        return month.getValue();
      }
    }
    return -1;
  }

  private static LocalTime timeOf(Matcher clock) {
    int hour = number(clock, "hour");
    String half = clock.group("half");
    if (half != null) {
      hour =
          ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
              + (half.equalsIgnoreCase("p") ? 12 : 0);
    }
    String fraction = clock.group("fraction");
    int nanos =
        fraction == null
            ? 0
            : Integer.parseInt(fraction) * Math.powExact(10, NANO_DIGITS - fraction.length());
    return LocalTime.of(hour, number(clock, "minute"), number(clock, "second"), nanos);
  }

  private static int number(Matcher matcher, String group) {
    return Integer.parseInt(requireNonNullElse(matcher.group(group), "0"));
  }

  private static Pattern date(String spelling) {
    return Pattern.compile(spelling + "(?!\\d)", Pattern.CASE_INSENSITIVE);
  }
}
