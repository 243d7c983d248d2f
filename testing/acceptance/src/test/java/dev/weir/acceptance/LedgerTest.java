package dev.weir.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

final class LedgerTest {
  private static final List<String> EXPECTED = List.of("1|a", "2|b");

  @Test
  void duplicatesAreCountedAndBalance() {
    Ledger ledger = Ledger.of("table", EXPECTED, List.of("2|b", "1|a", "2|b", "2|b"));

    assertThat(ledger.duplicates()).isEqualTo(2);
    assertThat(ledger.balances()).isTrue();
  }

  @Test
  void duplicateDoesNotMakeUpForALoss() {
    Ledger ledger = Ledger.of("table", EXPECTED, List.of("1|a", "1|a"));

    assertThat(ledger.lost()).containsExactly("2|b");
    assertThat(ledger.balances()).isFalse();
  }

  @Test
  void neitherAStrayRecordNorAnEmptyRunBalances() {
    assertThat(Ledger.of("table", EXPECTED, List.of("1|a", "2|b", "2|c")).balances()).isFalse();
    assertThat(Ledger.of("table", List.of(), List.of()).balances()).isFalse();
  }
}
