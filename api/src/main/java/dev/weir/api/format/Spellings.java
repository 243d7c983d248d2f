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
 * The reader of text for each type. Formats, casts and the table of conversions all use it, so they
 * take the same spellings. Text that could mean two things is a record error, and nothing depends
 * on the JVM's zone or locale. Thread-safe.
 */
public final class Spellings {
  /** For text of which nothing more is known. */
  public static final Spellings USUAL =
      new Spellings(DecimalSeparator.LIKELY_POINT, null, null, Advice.STEPS);

  private static final ThreadLocal<Spellings> IN_HAND = ThreadLocal.withInitial(() -> USUAL);

  // The JDK's parser also takes "1-2-3-4-5".
  private static final Pattern UUID_FORM =
      Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private final NumberSpellings numbers;
  private final TimeSpellings times;
  private final @Nullable ZoneId zone;
  private final Advice advice;

  /**
   * For a format with the settings {@code decimal_separator}, {@code date_format} and {@code
   * timezone}, which failures then name.
   *
   * @param zone of times that have no offset
   */
  public Spellings(
      DecimalSeparator separator, @Nullable DatePattern pattern, @Nullable ZoneId zone) {
    this(separator, pattern, zone, Advice.FORMAT_SETTINGS);
  }

  private Spellings(
      DecimalSeparator separator,
      @Nullable DatePattern pattern,
      @Nullable ZoneId zone,
      Advice advice) {
    this.numbers = new NumberSpellings(separator, advice);
    this.times = new TimeSpellings(pattern, advice);
    this.zone = zone;
    this.advice = advice;
  }

  /**
   * Those of the input that this thread decodes. A conversion sees only a string, which any stage
   * may have passed on. Decoding, stages and encoding share a worker's thread, so that thread
   * carries how the input spells its values.
   */
  public static Spellings inHand() {
    return IN_HAND.get();
  }

  /** Makes these the spellings of the payloads that this thread decodes from now on. */
  public void takeInHand() {
    IN_HAND.set(this);
  }

  public static boolean toBool(String text) {
    return switch (Spaces.strip(text).toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "on", "1" -> true;
      case "false", "f", "no", "n", "off", "0" -> false;
      default ->
          throw Advice.invalid(
              text, "the text is not a bool", "Write true or false, yes or no, or 1 or 0.");
    };
  }

  public static UUID toUuid(String text) {
    if (!isUuid(text)) {
      throw Advice.invalid(
          text, "the text is not a uuid", "Write it like 00112233-4455-6677-8899-aabbccddeeff.");
    }
    return UUID.fromString(Spaces.strip(text));
  }

  public static Duration toDuration(String text) {
    try {
      return Duration.parse(Spaces.strip(text));
    } catch (DateTimeException _) {
      throw Advice.invalid(text, "the text is not a duration", "Write it like PT1M30S.");
    }
  }

  public static LocalTime toTime(String text) {
    return TimeSpellings.timeOfDay(text);
  }

  public BigDecimal toDecimal(String text) {
    return numbers.exact(text, false);
  }

  /** A number that should be whole, which makes 1.000 doubtful unless the separator is stated. */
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
      throw Advice.invalid(
          text.toString(),
          "the date has a time of day",
          "Make the type timestamp or local_timestamp.");
    }
    return local.toLocalDate();
  }

  public LocalDateTime toLocalDateTime(CharSequence text) {
    Moment moment = times.read(text);
    if (moment.zone() != null) {
      throw Advice.invalid(
          text.toString(),
          "the time has an offset, which would be lost",
          "Make the type timestamp.");
    }
    return moment.local();
  }

  public Instant toInstant(CharSequence text) {
    Moment moment = times.read(text);
    ZoneId place = moment.zone() == null ? zone : moment.zone();
    if (place == null) {
      throw advice.needsZone(text.toString());
    }
    return inZone(moment.local(), place);
  }

  /** A time that the zone skips or repeats is a record error. */
  public static Instant inZone(LocalDateTime local, ZoneId zone) {
    if (zone instanceof ZoneOffset offset) {
      return local.toInstant(offset);
    }
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
    if (offsets.size() != 1) {
      String happens = offsets.isEmpty() ? "never happens" : "happens twice";
      throw Advice.invalid(
          local,
          "as clocks change, the time " + happens + " in " + zone,
          "Write it with its offset, or set the zone to an offset such as +01:00.");
    }
    return local.toInstant(offsets.getFirst());
  }

  public static boolean isUuid(String text) {
    return UUID_FORM.matcher(Spaces.strip(text)).matches();
  }

  /** Whether the text is written like a number, with either decimal separator. */
  public static boolean looksLikeNumber(String text) {
    return NumberSpellings.matches(text);
  }

  /** Whether the text begins like a date or is written like a time, be it valid or not. */
  public static boolean looksLikeTime(String text) {
    return TimeSpellings.matches(text);
  }
}
