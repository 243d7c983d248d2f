package dev.weir.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("bounded-memory")
final class ByteBudgetTest {
  private final ByteBudget budget = new ByteBudget(100);

  @Test
  void isSpentAtItsLimitUntilARefund() {
    budget.charge(99);
    assertThat(budget.isSpent()).isFalse();

    budget.charge(1);
    assertThat(budget.isSpent()).isTrue();

    budget.refund(1);
    assertThat(budget.isSpent()).isFalse();
  }

  @Test
  void isOverdrawnAQuarterPastItsLimit() {
    budget.charge(124);
    assertThat(budget.isOverdrawn()).isFalse();

    budget.charge(1);
    assertThat(budget.isOverdrawn()).isTrue();
  }
}
