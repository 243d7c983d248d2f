package dev.weir.api.format;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses text as numbers, times and other types. Formats, casts, expressions and conversions all
 * use it, so they accept the same spellings. Text that could mean two things is a record error, and
 * nothing depends on the JVM's zone or locale. Thread-safe.
 */
public final class Spellings {
  /** For input whose format has no settings for numbers and dates. */
  public static final Spellings USUAL =
      new Spellings(DecimalSeparator.LIKELY_POINT, null, null, SpellingFailures.STEPS);

  private static final ThreadLocal<Spellings> CURRENT = ThreadLocal.withInitial(() -> USUAL);

  // The JDK's parser also takes "1-2-3-4-5".
  private static final Pattern UUID_FORM =
      Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private final NumberSpellings numbers;
  private final TimeSpellings times;
  private final @Nullable ZoneId zone;
  private final SpellingFailures failures;

  /**
   * For a format with the settings {@code decimal_separator}, {@code date_format} and {@code
   * timezone}, which failures then name.
   *
   * @param zone of times that have no offset
   */
  public Spellings(
      DecimalSeparator separator, @Nullable DatePattern pattern, @Nullable ZoneId zone) {
    this(separator, pattern, zone, SpellingFailures.FORMAT_SETTINGS);
  }

  private Spellings(
      DecimalSeparator separator,
      @Nullable DatePattern pattern,
      @Nullable ZoneId zone,
      SpellingFailures failures) {
    this.numbers = new NumberSpellings(separator, failures);
    this.times = new TimeSpellings(pattern, failures);
    this.zone = zone;
    this.failures = failures;
  }

  /**
   * The spellings of the input that this thread is decoding. They can change with each payload, and
   * a text cell may be converted in any later stage or in a sink's encoder. As an argument, they
   * would have to travel with every row through all of those; but all run on the worker's thread.
   */
  public static Spellings current() {
    return CURRENT.get();
  }

  /** Makes these the spellings of the payloads that this thread decodes from now on. */
  public void makeCurrent() {
    CURRENT.set(this);
  }

  public static boolean toBool(String text) {
    return switch (strip(text).toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "on", "1" -> true;
      case "false", "f", "no", "n", "off", "0" -> false;
      default ->
          throw SpellingFailures.invalid(
              text, "the text is not a bool", "Write true or false, yes or no, or 1 or 0.");
    };
  }

  public static UUID toUuid(String text) {
    if (!isUuid(text)) {
      throw SpellingFailures.invalid(
          text, "the text is not a uuid", "Write it like 00112233-4455-6677-8899-aabbccddeeff.");
    }
    return UUID.fromString(strip(text));
  }

  public static Duration toDuration(String text) {
    try {
      return Duration.parse(strip(text));
    } catch (DateTimeException _) {
      throw SpellingFailures.invalid(text, "the text is not a duration", "Write it like PT1M30S.");
    }
  }

  public static LocalTime toTime(String text) {
    return TimeSpellings.timeOfDay(text);
  }

  public BigDecimal toDecimal(String text) {
    return numbers.exact(text, false);
  }

  /** For an integer type. Here 1.000 is ambiguous unless the decimal separator is set. */
  public BigDecimal toWhole(String text) {
    return numbers.exact(text, true);
  }

  public double toDouble(String text) {
    return numbers.rounded(text, Double::parseDouble, "float64");
  }

  public float toFloat(String text) {
    return (float) numbers.rounded(text, Float::parseFloat, "float32");
  }

  public LocalDate toDate(CharSequence text) {
    LocalDateTime local = times.read(text).local();
    if (!local.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      throw SpellingFailures.invalid(
          text.toString(),
          "the date has a time of day",
          "Make the type timestamp or local_timestamp.");
    }
    return local.toLocalDate();
  }

  public LocalDateTime toLocalDateTime(CharSequence text) {
    ParsedTime parsed = times.read(text);
    if (parsed.zone() != null) {
      throw SpellingFailures.invalid(
          text.toString(),
          "the time has an offset, which would be lost",
          "Make the type timestamp.");
    }
    return parsed.local();
  }

  public Instant toInstant(CharSequence text) {
    ParsedTime parsed = times.read(text);
    ZoneId place = parsed.zone() == null ? zone : parsed.zone();
    if (place == null) {
      throw failures.needsZone(text.toString());
    }
    return inZone(parsed.local(), place);
  }

  /** A time that the zone skips or repeats is a record error. */
  public static Instant inZone(LocalDateTime local, ZoneId zone) {
    if (zone instanceof ZoneOffset offset) {
      return local.toInstant(offset);
    }
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
    if (offsets.size() != 1) {
      String happens = offsets.isEmpty() ? "never happens" : "happens twice";
      throw SpellingFailures.invalid(
          local,
          "as clocks change, the time " + happens + " in " + zone,
          "Write it with its offset, or set the zone to an offset such as +01:00.");
    }
    return local.toInstant(offsets.getFirst());
  }

  /** Replaces the no-break spaces of spreadsheets and web pages, and strips both ends. */
  public static String strip(String text) {
    return text.replace('\u00A0', ' ').replace('\u202F', ' ').replace('\u2009', ' ').strip();
  }

  public static boolean isUuid(String text) {
    return UUID_FORM.matcher(strip(text)).matches();
  }

  /** Whether the text is written like a number, with either decimal separator. */
  public static boolean looksLikeNumber(String text) {
    return NumberSpellings.matches(text);
  }

  /** Whether the text begins like a date or is written like a time, valid or not. */
  public static boolean looksLikeTime(String text) {
    return TimeSpellings.matches(text);
  }
}
