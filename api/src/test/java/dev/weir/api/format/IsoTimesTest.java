package dev.weir.api.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.DateTimeException;
import java.time.Instant;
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
      Instant quick;
      try {
        quick = IsoTimes.instantInUtc(text);
      } catch (DateTimeException e) {
        assertThatThrownBy(() -> OffsetDateTime.parse(text)).isInstanceOf(DateTimeException.class);
        continue;
      }
      if (quick != null) {
        read++;
        assertThat(quick).isEqualTo(OffsetDateTime.parse(text).toInstant());
      }
    }
    assertThat(read).isGreaterThan(4_000);
  }
}
