package dev.weir.api.format;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Type;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQuery;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads dates and times by the patterns that users write, such as {@code dd/MM/yyyy}. */
public final class TimePatterns {
  private TimePatterns() {}

  /**
   * A formatter that reads names in any case, and refuses 30 February.
   *
   * @throws IllegalArgumentException if the pattern is malformed
   */
  public static DateTimeFormatter compile(String pattern, Locale locale) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(pattern)
        // Strict parsing refuses yyyy without an era.
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(locale)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  /**
   * A thread-safe reader of a date or time type. Text that does not match the pattern is read by
   * {@link Spellings}, with day and month in the pattern's order; if that fails too, the reader
   * returns null. A matching time that the zone skips or repeats is a record error.
   *
   * @param zone of timestamps that have no offset
   * @throws IllegalArgumentException if the pattern is malformed
   * @throws DateTimeException if the pattern cannot read a value that it writes, as with YYYY in
   *     place of yyyy
   */
  public static Function<String, @Nullable Object> reader(
      String pattern, Type type, @Nullable ZoneId zone) {
    DateTimeFormatter formatter = compile(pattern, Locale.ENGLISH);
    TemporalQuery<Object> query =
        switch (type) {
          case Type.Time _ -> LocalTime::from;
          case Type.LocalTimestamp _ -> LocalDateTime::from;
          case Type.Timestamp _ -> parsed -> instant(parsed, zone);
          default -> LocalDate::from;
        };
    var sample = LocalDateTime.of(2021, 3, 4, 17, 6, 7).atZone(ZoneOffset.UTC);
    var _ = query.queryFrom(formatter.parse(formatter.format(sample)));
    Function<String, Object> fallback = fallback(pattern, type, zone);
    return text -> {
      try {
        return query.queryFrom(formatter.parse(text));
      } catch (DateTimeException _) {
        try {
          return fallback.apply(text);
        } catch (WeirException _) {
          return null;
        }
      }
    };
  }

  private static Instant instant(TemporalAccessor parsed, @Nullable ZoneId zone) {
    return zone == null || parsed.isSupported(ChronoField.INSTANT_SECONDS)
        ? Instant.from(parsed)
        : Spellings.inZone(LocalDateTime.from(parsed), zone);
  }

  private static Function<String, Object> fallback(
      String pattern, Type type, @Nullable ZoneId zone) {
    if (type instanceof Type.Time) {
      return Spellings::toTime;
    }
    Spellings spellings =
        new Spellings(DecimalSeparator.POINT, DatePattern.of(pattern, "pattern"), zone);
    return switch (type) {
      case Type.LocalTimestamp _ -> spellings::toLocalDateTime;
      case Type.Timestamp _ -> spellings::toInstant;
      default -> spellings::toDate;
    };
  }
}
