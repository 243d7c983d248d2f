package dev.weir.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.source.Lane;
import dev.weir.api.tuning.ErrorLimit;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * A batch is written as one letter for each payload: {@code .} gives a row, {@code f} is filtered
 * by the first stage, and {@code x} fails in the second.
 */
final class ErrorLimitTest extends LedgerFixture {
  @Test
  void consecutiveFailuresExceedTheLimitAtTheVeryPayload() {
    limit(ErrorLimit.inARow(3));

    assertThat(firstToExceed(A, 0, "xx.xx")).isEqualTo(-1);
    assertThat(firstToExceed(A, 5, "x..")).isEqualTo(0);
  }

  @Test
  void filteredPayloadsDoNotHideThatALaterStageAlwaysFails() {
    limit(ErrorLimit.inARow(3));

    assertThat(firstToExceed(A, 0, "xfxfx")).isEqualTo(4);
  }

  @Test
  void consecutiveFailuresAreCountedForEachLane() {
    limit(ErrorLimit.inARow(3));

    assertThat(firstToExceed(A, 0, "xx")).isEqualTo(-1);
    assertThat(firstToExceed(B, 0, "xx")).isEqualTo(-1);
  }

  @Test
  void failuresThatExceedTheLimitAreNotCommitted() {
    limit(ErrorLimit.inARow(3));
    firstToExceed(A, 0, "..xx");
    ledger.advance(0);

    firstToExceed(A, 4, "x");

    assertThat(ledger.committable()).isEqualTo(Map.of(A, 2L));
  }

  @Test
  void countIsSharedByAllLanes() {
    limit(ErrorLimit.count(2));

    assertThat(firstToExceed(A, 0, "x.x")).isEqualTo(-1);
    assertThat(firstToExceed(B, 0, ".x")).isEqualTo(1);
  }

  @Test
  void ratioForgetsErrorsThatHaveLeftItsWindow() {
    limit(ErrorLimit.ratio(0.5, 4));

    assertThat(firstToExceed(A, 0, "xx..x")).isEqualTo(-1);
    assertThat(firstToExceed(A, 5, "x.x")).isEqualTo(2);
  }

  @Test
  void rowsThatASinkRejectsLaterCountToo() {
    limit(ErrorLimit.count(0));
    Ticket ticket = open(A, 0, 1);
    assertThat(ticket.errors.checkPayload(0)).isNull();

    ticket.errors.countError(0, 0);

    assertThat(ticket.errors.checkLaneSoFar()).isNotNull();
    ticket.release();
    assertThatThrownBy(this::committable).hasMessageContaining("more than 0 records failed");
    assertThat(ledger.committable()).isEmpty();
  }

  private void limit(ErrorLimit limit) {
    ledger = new Ledger(new RunErrorCounts(limit), budget);
  }

  /** Processes a batch, and returns the index of the payload that exceeds the limit, or -1. */
  private int firstToExceed(Lane lane, long firstOffset, String outcomes) {
    Ticket ticket = open(lane, firstOffset, outcomes.length());
    for (int i = 0; i < outcomes.length(); i++) {
      switch (outcomes.charAt(i)) {
        case '.' -> ticket.countRows(i, 1);
        case 'f' -> ticket.errors.noteDropped(i, 1);
        default -> {
          ticket.errors.noteDropped(i, 2);
          ticket.errors.countError(i, 0);
        }
      }
      if (ticket.errors.checkPayload(i) != null) {
        return i;
      }
    }
    ticket.release();
    return -1;
  }
}
