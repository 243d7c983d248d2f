package dev.weir.api.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class IsoTimesTest {
  @Test
  @Tag("exact-values")
  void whateverItReadsIsWhatTheFormatterReads() {
    Random random = new Random(1);
    int read = 0;
    for (int i = 0; i < 20_000; i++) {
      char[] characters =
          Instant.ofEpochSecond(
                  random.nextInt(), random.nextBoolean() ? 0 : random.nextInt(1_000_000_000))
              .toString()
              .toCharArray();
      characters[random.nextInt(characters.length)] = "0123456789-:.TZ+".charAt(random.nextInt(16));
      String text = new String(characters);
      ParsedTime quick;
      try {
        quick = IsoTimes.read(text, true);
      } catch (DateTimeException e) {
        assertThatThrownBy(() -> OffsetDateTime.parse(text)).isInstanceOf(DateTimeException.class);
        continue;
      }
      if (quick != null && quick.zone() != null) {
        read++;
        assertThat(IsoTimes.instant(text)).isEqualTo(OffsetDateTime.parse(text).toInstant());
      }
    }
    assertThat(read).isGreaterThan(4_000);
  }

  @Test
  void sqlTimesHaveErasLongYearsAndOffsets() {
    assertThat(IsoTimes.sqlDate("0005-02-29 BC")).isEqualTo(LocalDate.of(-4, 2, 29));
    assertThat(IsoTimes.sqlTime("12:30:01.25")).isEqualTo(LocalTime.of(12, 30, 1, 250_000_000));
    assertThat(IsoTimes.sqlDateTime("294276-12-31 23:59:59+00"))
        .isEqualTo(LocalDate.of(294_276, 12, 31).atTime(23, 59, 59));
    assertThat(IsoTimes.sqlDateTime("-infinity")).isNull();
    assertThat(IsoTimes.sqlDate("")).isNull();
  }
}
