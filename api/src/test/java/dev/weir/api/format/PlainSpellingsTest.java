package dev.weir.api.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import java.time.ZoneOffset;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A space before a text changes nothing but the route: it is then read by the general rules. */
@Tag("exact-values")
final class PlainSpellingsTest {
  private final Random random = new Random(1);

  @Test
  void plainNumbersMeanWhatTheGeneralRulesSay() {
    for (DecimalSeparator separator : DecimalSeparator.values()) {
      Spellings spellings = new Spellings(separator, null, null);
      for (int i = 0; i < 5_000; i++) {
        String text = oneOf("", "", "-", "+") + digits() + oneOf("", ".", ",") + digits();
        assertSameByBothRoutes(text, spellings::toDecimal);
        assertSameByBothRoutes(text, spellings::toWhole);
        assertSameByBothRoutes(text, spellings::toDouble);
        assertSameByBothRoutes(text, spellings::toFloat);
        long plain = Spellings.plainLong(text);
        if (plain != Spellings.NOT_A_PLAIN_LONG) {
          assertThat(plain).isEqualTo(Long.parseLong(text));
        }
      }
    }
  }

  @Test
  void groupedNumbersMeanWhatTheGeneralRulesSay() {
    for (DecimalSeparator separator : DecimalSeparator.values()) {
      Spellings spellings = new Spellings(separator, null, null);
      for (int i = 0; i < 5_000; i++) {
        String number =
            oneOf("", "-", "+")
                + oneOf("", "0", "1", "20", "345", "6789")
                + oneOf(".500", ",500").repeat(random.nextInt(4))
                + oneOf(".", ",")
                + digits();
        String text = damaged(number, "01.,e-'");
        assertSameByBothRoutes(text, spellings::toDecimal);
        assertSameByBothRoutes(text, spellings::toWhole);
        assertSameByBothRoutes(text, spellings::toDouble);
      }
    }
  }

  @Test
  void isoTimesMeanWhatTheGeneralRulesSay() {
    Spellings spellings = new Spellings(DecimalSeparator.POINT, null, ZoneOffset.ofHours(5));
    for (int i = 0; i < 10_000; i++) {
      String time =
          oneOf("T23:59:01", " 00:00:00")
              + oneOf("", "." + digits())
              + oneOf("", "Z", "+02", "-0330", "-00:30", "+18:00");
      String text = damaged("2024-02-29" + oneOf("", time, time), "0123456789-+:.TZ");
      assertSameByBothRoutes(text, spellings::toInstant);
      assertSameByBothRoutes(text, spellings::toLocalDateTime);
      assertSameByBothRoutes(text, spellings::toDate);
    }
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = {"dd.MM.yyyy", "M/d/yyyy", "MM-dd-yyyy", "dd/MM/yy", "yyyy-dd-MM"})
  void datesWithTheYearLastMeanWhatTheGeneralRulesSay(String pattern) {
    DatePattern dates = pattern == null ? null : DatePattern.of(pattern, "date_format");
    Spellings spellings = new Spellings(DecimalSeparator.POINT, dates, ZoneOffset.UTC);
    for (int i = 0; i < 3_000; i++) {
      String mark = oneOf(".", "/", "-");
      String date =
          String.join(
              mark, oneOf("02", "12", "29"), oneOf("02", "11", "31"), oneOf("2024", "0000"));
      String text = damaged(date, "0123456789-/.:");
      assertSameByBothRoutes(text, spellings::toDate);
      assertSameByBothRoutes(text, spellings::toInstant);
    }
  }

  @Test
  void uuidsAreReadInTheirStandardFormOnly() {
    for (int i = 0; i < 2_000; i++) {
      String text = damaged(new UUID(random.nextLong(), random.nextLong()).toString(), "0aFg-+");
      boolean isStandard = text.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
      assertThat(Spellings.isUuid(text)).as(text).isEqualTo(isStandard);
      if (isStandard) {
        assertThat(Spellings.toUuid(text)).isEqualTo(UUID.fromString(text));
      }
    }
  }

  private static void assertSameByBothRoutes(String text, Function<String, Object> parser) {
    assertThat(outcome(text, parser)).as(text).isEqualTo(outcome(" " + text, parser));
  }

  private static Object outcome(String text, Function<String, Object> parser) {
    try {
      return parser.apply(text);
    } catch (WeirException failure) {
      return failure.code() + failure.field(ErrorField.REASON);
    }
  }

  private String damaged(String text, String alphabet) {
    char[] characters = text.toCharArray();
    if (random.nextBoolean()) {
      characters[random.nextInt(characters.length)] =
          alphabet.charAt(random.nextInt(alphabet.length()));
    }
    return new String(characters);
  }

  private String digits() {
    StringBuilder digits = new StringBuilder();
    random.ints(random.nextInt(random.nextBoolean() ? 5 : 12), 0, 10).forEach(digits::append);
    return digits.toString();
  }

  private String oneOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
