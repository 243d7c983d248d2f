package dev.weir.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.output.UnknownPayload;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("at-least-once")
final class CommitGroupTest extends LedgerFixture {
  @Test
  void nothingIsCommittedWhileAStageHoldsRecords() {
    ledger.openGroup(0);
    open(A, 0, 2).release();
    assertThat(committable()).isEmpty();

    ledger.closeGroup();
    assertThat(committable()).isEqualTo(Map.of(A, 2L));
  }

  @Test
  void offsetWaitsForTheGroupsTicketsInOtherLanes() {
    ledger.openGroup(0);
    open(A, 0, 2).release();
    Ticket other = open(B, 0, 3);
    ledger.closeGroup();
    assertThat(committable()).isEmpty();

    other.release();
    assertThat(committable()).isEqualTo(Map.of(A, 2L, B, 3L));
  }

  @Test
  void offsetWaitsForWhatTheStagesEmitWhenDrained() {
    ledger.openGroup(0);
    open(A, 0, 2).release();
    Ticket drained = ledger.openForDrain(new UnknownPayload("drain"), 0);
    ledger.closeGroup();
    assertThat(committable()).isEmpty();

    drained.release();
    assertThat(committable()).isEqualTo(Map.of(A, 2L));
  }

  @Test
  void oneFailureStallsEveryLaneOfTheGroup() {
    ledger.openGroup(0);
    open(A, 0, 2).release();
    Ticket failed = open(B, 0, 3);
    failed.failAt(2, failure, 0);
    failed.release();
    ledger.closeGroup();

    assertThat(committable()).isEmpty();
    assertThat(ledger.anyCanAdvance()).isFalse();
  }

  @Test
  void earlierGroupIsCommittedWhileALaterOneIsOpen() {
    ledger.openGroup(0);
    open(A, 0, 2).release();
    ledger.closeGroup();
    ledger.openGroup(0);
    open(A, 2, 2).release();

    assertThat(committable()).isEqualTo(Map.of(A, 2L));
  }
}
