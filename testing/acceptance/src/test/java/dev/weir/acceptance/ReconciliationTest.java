package dev.weir.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

final class ReconciliationTest {
  private static final List<String> EXPECTED = List.of("1|a", "2|b");

  @Test
  void duplicatesAreCountedAndStillMatch() {
    Reconciliation result =
        Reconciliation.of("table", EXPECTED, List.of("2|b", "1|a", "2|b", "2|b"));

    assertThat(result.duplicates()).isEqualTo(2);
    assertThat(result.matches()).isTrue();
  }

  @Test
  void duplicateDoesNotMakeUpForALoss() {
    Reconciliation result = Reconciliation.of("table", EXPECTED, List.of("1|a", "1|a"));

    assertThat(result.lost()).containsExactly("2|b");
    assertThat(result.matches()).isFalse();
  }

  @Test
  void neitherAStrayRecordNorAnEmptyRunMatches() {
    assertThat(Reconciliation.of("table", EXPECTED, List.of("1|a", "2|b", "2|c")).matches())
        .isFalse();
    assertThat(Reconciliation.of("table", List.of(), List.of()).matches()).isFalse();
  }
}
