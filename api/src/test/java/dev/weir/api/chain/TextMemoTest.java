package dev.weir.api.chain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class TextMemoTest {
  private int calls;
  private final TextMemo<String> memo =
      new TextMemo<>(
          text -> {
            calls++;
            return text + "!";
          });

  @ParameterizedTest
  @ValueSource(ints = {3, 3_000, 1_000_000})
  void givesTheFunctionsResultHoweverManyTextsThereAre(int distinct) {
    Random random = new Random(distinct);
    for (int i = 0; i < 100_000; i++) {
      String text = "text-" + random.nextInt(distinct);
      assertThat(memo.apply(text)).isEqualTo(text + "!");
    }
  }

  @Test
  void repeatedTextsAreWorkedOutOnceEvenIfTheyCollide() {
    for (int i = 0; i < 100; i++) {
      assertThat(memo.apply("Aa")).isSameAs(memo.apply("Aa"));
      assertThat(memo.apply("BB")).isEqualTo("BB!");
    }

    assertThat(calls).isEqualTo(2);
  }
}
