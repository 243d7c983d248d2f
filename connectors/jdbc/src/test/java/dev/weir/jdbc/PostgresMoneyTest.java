package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The locales that the test server does not have. {@link PostgresValuesIT} has its own. */
@Tag("exact-values")
final class PostgresMoneyTest {
  @Test
  void aNumberIsWrittenWithTheServersDecimalPoint() {
    PostgresMoney euros = PostgresMoney.fromSample("1,50 €");

    assertThat(euros.textOf(new BigDecimal("12.34"))).isEqualTo("12,34");
    assertThat(euros.textOf("1.234,50 €")).isEqualTo("1.234,50 €");
    assertThatThrownBy(() -> euros.textOf("12.34 €")).hasMessageContaining("2 decimals");
  }

  @Test
  void aCurrencyWithNoDecimalsTakesOnlyWholeAmounts() {
    PostgresMoney yen = PostgresMoney.fromSample("¥2");

    assertThat(yen.textOf("¥1,234")).isEqualTo("¥1,234");
    assertThatThrownBy(() -> yen.textOf(1.5)).hasMessageContaining("0 decimals");
  }
}
