package dev.weir.steps.expression;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.weir.binding.conversion.ConversionErrors;
import dev.weir.toolkit.text.IsoText;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;

/** The ranges of CEL's timestamps and durations, and the rules that time functions share. */
final class Times {
  private static final long LONGEST_SECONDS = 315_576_000_000L;
  private static final int NANO_DIGITS = 9;
  private static final int MAX_DURATION_LENGTH = 100;

  private Times() {}

  static Instant inRange(Instant instant) {
    if (!IsoText.covers(instant)) {
      throw ConversionErrors.invalid(instant, "a timestamp lies in the years 1 to 9999");
    }
    return instant;
  }

  static Duration inRange(Duration duration) {
    if (duration.abs().toSeconds() > LONGEST_SECONDS) {
      throw ConversionErrors.invalid(duration, "a duration is at most 10,000 years");
    }
    return duration;
  }

  static BigDecimal seconds(Duration duration) {
    return BigDecimal.valueOf(duration.toSeconds())
        .add(BigDecimal.valueOf(duration.toNanosPart(), NANO_DIGITS));
  }

  static Duration ofSeconds(BigDecimal seconds) {
    if (seconds.stripTrailingZeros().scale() > NANO_DIGITS) {
      throw ConversionErrors.invalid(seconds, "a time has at most nine decimals of a second");
    }
    return inRange(
        Duration.ofSeconds(
            Casts.asInt(seconds),
            seconds.remainder(BigDecimal.ONE).movePointRight(NANO_DIGITS).longValue()));
  }

  /** Reads CEL's form, such as {@code -1h30m} or {@code 1.5s}. */
  static Duration parseDuration(String text) {
    if (text.length() > MAX_DURATION_LENGTH || !DurationForm.WHOLE.matches(text)) {
      throw ConversionErrors.invalid(text, "a duration is like '1h30m', '1.5s' or 'PT90M'");
    }
    BigDecimal seconds = BigDecimal.ZERO;
    for (Matcher part = DurationForm.PART.matcher(text); part.find(); ) {
      BigDecimal count = new BigDecimal(part.group(1));
      seconds =
          seconds.add(
              switch (part.group(2)) {
                case "h" -> count.multiply(BigDecimal.valueOf(3_600));
                case "m" -> count.multiply(BigDecimal.valueOf(60));
                case "s" -> count;
                case "ms" -> count.movePointLeft(3);
                case "us" -> count.movePointLeft(6);
                default -> count.movePointLeft(NANO_DIGITS);
              });
    }
    return ofSeconds(text.startsWith("-") ? seconds.negate() : seconds);
  }

  /** A time in a daylight-saving gap is an error. In an overlap, the earlier instant is chosen. */
  static Instant inZone(LocalDateTime local, ZoneId zone) {
    ZonedDateTime zoned = local.atZone(zone);
    if (!zoned.toLocalDateTime().equals(local)) {
      throw ConversionErrors.invalid(local, "the zone's clocks skipped that time");
    }
    return inRange(zoned.toInstant());
  }

  /** Compiled only if a duration is read. */
  private static final class DurationForm {
    static final Pattern PART = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)(h|ms|m|s|us|ns)");
    static final Pattern WHOLE = Pattern.compile("[+-]?(0|(" + PART.pattern() + ")+)");

    private DurationForm() {}
  }
}
