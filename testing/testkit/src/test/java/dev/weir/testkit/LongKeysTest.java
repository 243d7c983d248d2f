package dev.weir.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.type.Row;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A dedupe remembers a long key by its digest, which must tell keys apart as equals does. */
final class LongKeysTest {
  private static final String LONG = "x".repeat(4_000);

  private record Key(String text, int number) {}

  private record Caseless(String text) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Caseless that && text.equalsIgnoreCase(that.text);
    }

    @Override
    public int hashCode() {
      return text.toLowerCase(Locale.ROOT).hashCode();
    }
  }

  @Test
  void keysThatDifferAnywhereAllPass() {
    List<Object> keys =
        List.of(
            LONG + "a",
            LONG + "b",
            LONG + (char) 0xD800,
            LONG + (char) 0xD801,
            List.of(LONG, "ab", "c"),
            List.of(LONG, "a", "bc"),
            List.of(LONG, 1L),
            List.of(LONG, "1"),
            List.of(1L, LONG),
            Row.of("a", LONG, "b", 1L),
            Row.of("a", 1L, "b", LONG),
            new Key(LONG, 1),
            new Key(LONG, 2));

    assertThat(dedupe(keys)).isEqualTo(keys);
  }

  @Test
  void equalKeysAreDropped() {
    List<Object> keys =
        List.of(
            Row.of("a", LONG, "b", 1L),
            Map.of("b", 1L, "a", LONG),
            new Key(LONG, 1),
            new Key(LONG, 1),
            new byte[4_000],
            new byte[4_000],
            new Caseless(LONG),
            new Caseless(LONG.toUpperCase(Locale.ROOT)));

    assertThat(dedupe(keys)).containsExactly(keys.get(0), keys.get(2), keys.get(4), keys.get(6));
  }

  private static List<Object> dedupe(List<Object> keys) {
    ChainDriver<Object, Object> driver =
        new ChainDriver<>((records, _) -> records.dedupe(key -> key, 100, ErrorPolicy.FAIL));
    keys.forEach(driver::push);
    return driver.output();
  }
}
