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
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Parses text as numbers, times and other types. Formats, casts, expressions and conversions all
 * use it, so they accept the same spellings. Text that could mean two things is a record error, and
 * nothing depends on the JVM's zone or locale. Thread-safe.
 *
 * <p>A {@link CharSequence} is never kept, and may be a view whose characters are the bytes of
 * UTF-8: only plain ASCII spellings are read from them, and all else from its {@code toString()}.
 */
public final class Spellings {
  /** For input whose format has no settings for numbers and dates. */
  public static final Spellings USUAL =
      new Spellings(DecimalSeparator.LIKELY_POINT, null, null, SpellingFailures.STEPS);

  /** What {@link #plainLong} gives for a text that needs {@link #toWhole}. */
  public static final long NOT_A_PLAIN_LONG = Long.MIN_VALUE;

  private static final ThreadLocal<Spellings> CURRENT = ThreadLocal.withInitial(() -> USUAL);

  private static final int UUID_LENGTH = 36;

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

  public static boolean toBool(CharSequence text) {
    if (spells(text, "true") || spells(text, "t") || spells(text, "1")) {
      return true;
    }
    if (spells(text, "false") || spells(text, "f") || spells(text, "0")) {
      return false;
    }
    return parseBool(text.toString());
  }

  private static boolean spells(CharSequence text, String word) {
    if (text.length() != word.length()) {
      return false;
    }
    for (int i = 0; i < word.length(); i++) {
      if (text.charAt(i) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  private static boolean parseBool(String text) {
    return switch (strip(text).toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "on", "1" -> true;
      case "false", "f", "no", "n", "off", "0" -> false;
      default ->
          throw SpellingFailures.invalid(
              text, "the text is not a bool", "Write true or false, yes or no, or 1 or 0.");
    };
  }

  public static UUID toUuid(CharSequence text) {
    UUID uuid = plainUuid(text);
    uuid = uuid == null ? plainUuid(strip(text.toString())) : uuid;
    if (uuid == null) {
      throw SpellingFailures.invalid(
          text.toString(),
          "the text is not a uuid",
          "Write it like 00112233-4455-6677-8899-aabbccddeeff.");
    }
    return uuid;
  }

  // The JDK's parser also takes "1-2-3-4-5".
  private static @Nullable UUID plainUuid(CharSequence text) {
    if (text.length() != UUID_LENGTH) {
      return null;
    }
    long high = 0;
    long low = 0;
    for (int i = 0; i < UUID_LENGTH; i++) {
      char found = text.charAt(i);
      boolean isDash = i == 8 || i == 13 || i == 18 || i == 23;
      if (isDash ? found != '-' : !HexFormat.isHexDigit(found)) {
        return null;
      }
      if (!isDash) {
        high = high << 4 | low >>> 60;
        low = low << 4 | HexFormat.fromHexDigit(found);
      }
    }
    return new UUID(high, low);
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

  public BigDecimal toDecimal(CharSequence text) {
    return numbers.exact(text, false);
  }

  /** For an integer type. Here 1.000 is ambiguous unless the decimal separator is set. */
  public BigDecimal toWhole(CharSequence text) {
    return numbers.exact(text, true);
  }

  /** Reads digits with at most a sign, which mean the same in all spellings, without allocating. */
  public static long plainLong(CharSequence text) {
    return NumberSpellings.plainLong(text);
  }

  public double toDouble(CharSequence text) {
    return numbers.toDouble(text);
  }

  public float toFloat(CharSequence text) {
    return numbers.toFloat(text);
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
    return plainUuid(strip(text)) != null;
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
