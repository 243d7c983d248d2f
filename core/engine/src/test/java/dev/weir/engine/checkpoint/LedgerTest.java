package dev.weir.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.engine.FakeSource;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("at-least-once")
final class LedgerTest extends LedgerFixture {
  @Test
  void offsetWaitsForEveryHoldOnItsTicket() {
    Ticket ticket = open(A, 0, 3);
    ticket.hold();

    ticket.release();
    assertThat(committable()).isEmpty();

    ticket.release();
    assertThat(committable()).isEqualTo(Map.of(A, 3L));
  }

  @Test
  void offsetWaitsForTheOldestTicketOfItsOwnLaneOnly() {
    Ticket oldest = open(A, 0, 2);
    open(A, 2, 2).release();
    open(B, 0, 5).release();
    assertThat(committable()).isEqualTo(Map.of(B, 5L));

    oldest.release();
    assertThat(committable()).isEqualTo(Map.of(A, 4L, B, 5L));
  }

  @Test
  void offsetIsOfferedUntilItIsCommitted() {
    open(A, 0, 2).release();
    assertThat(committable()).isEqualTo(committable()).isEqualTo(Map.of(A, 2L));

    ledger.committed();

    assertThat(committable()).isEmpty();
    assertThat(ledger.isFullyCommitted()).isTrue();
  }

  @Test
  void failedPayloadStallsItsLaneJustBeforeIt() {
    Ticket ticket = open(A, 10, 5);
    ticket.failAt(2, failure, 7);
    ticket.release();
    open(A, 15, 5).release();

    assertThat(committable()).isEqualTo(Map.of(A, 12L));
    assertThat(ledger.canAdvance(A)).isFalse();
    assertThat(ledger.oldestStall()).isEqualTo(new Stall(failure, 7));
  }

  @Test
  void firstPartOfASplitBatchCommitsOnlyItsOwnPayloads() {
    Ticket first = open(A, 0, 5);
    PolledBatch rest = first.splitAt(2);
    first.release();
    Ticket second = ledger.open(rest, BatchObserver.NONE, false, 0);
    assertThat(committable()).isEqualTo(Map.of(A, 2L));
    assertThat(budget.usedBytes()).isEqualTo(30);

    second.release();
    assertThat(committable()).isEqualTo(Map.of(A, 5L));
    assertThat(budget.usedBytes()).isZero();
  }

  @Test
  void lateAcknowledgementOfAnEarlierAssignmentMovesNothing() {
    Ticket earlier = open(A, 0, 5);
    assertThat(ledger.revoke(Set.of(A))).as("all was delivered").isFalse();
    Ticket later = open(A, 0, 2);

    earlier.release();

    assertThat(committable()).isEmpty();
    assertThat(earlier.isWithdrawn()).isTrue();
    assertThat(later.isWithdrawn()).isFalse();
  }

  @Test
  void observerHearsOnceOfTheLastRelease() {
    List<Ticket> released = new ArrayList<>();
    BatchObserver observer =
        new BatchObserver() {
          @Override
          public void released(Ticket ticket) {
            released.add(ticket);
          }
        };
    Ticket ticket = ledger.open(FakeSource.batch(A, 0, 1), observer, false, 0);
    ticket.holdDeferred(0);

    ticket.release();
    assertThat(released).isEmpty();

    ticket.releaseDeferred(0);
    assertThat(released).containsExactly(ticket);
  }

  @Test
  void failureThatTheSenderRetriesDoesNotBlockTheLane() {
    BatchObserver observer =
        new BatchObserver() {
          @Override
          public boolean absorbs(WeirException cause) {
            return true;
          }

          @Override
          public boolean senderRetries() {
            return true;
          }
        };
    Ticket ticket = ledger.open(FakeSource.batch(A, 0, 2), observer, false, 0);
    ticket.failAt(0, failure, 0);
    ticket.release();
    open(A, 2, 2).release();

    assertThat(committable()).isEqualTo(Map.of(A, 4L));
    assertThat(ledger.oldestStall()).isNull();
  }

  /** Tickets of two lanes are opened, failed and released in any order. */
  @Property(tries = 300, seed = "1")
  void committedOffsetIsAlwaysThatOfTheFirstBatchOrPayloadThatIsNotDelivered(@ForAll long seed) {
    Random random = new Random(seed);
    Ledger tested = new Ledger(new RunErrorCounts(ErrorLimit.NONE), budget);
    Map<Lane, Integer> polled = new HashMap<>(Map.of(A, 0, B, 0));
    Map<Lane, BitSet> delivered = Map.of(A, new BitSet(), B, new BitSet());
    Map<Lane, Long> committed = new HashMap<>(Map.of(A, 0L, B, 0L));
    List<Ticket> unreleased = new ArrayList<>();

    for (int step = 0; step < 100; step++) {
      if (unreleased.isEmpty() || random.nextBoolean()) {
        Lane lane = random.nextBoolean() ? A : B;
        int size = 1 + random.nextInt(4);
        int firstOffset = polled.merge(lane, size, Integer::sum) - size;
        unreleased.add(
            tested.open(FakeSource.batch(lane, firstOffset, size), BatchObserver.NONE, false, 0));
      } else {
        Ticket ticket = unreleased.remove(random.nextInt(unreleased.size()));
        int firstOffset = (int) ticket.payload(0).offset();
        int good = random.nextInt(30) == 0 ? random.nextInt(ticket.size()) : ticket.size();
        if (good < ticket.size()) {
          ticket.failAt(good, failure, 0);
        }
        delivered.get(ticket.lane()).set(firstOffset, firstOffset + good);
        ticket.release();
      }
      if (random.nextInt(4) == 0) {
        tested.advance(0);
        committed.putAll(tested.committable());
        tested.committed();
        delivered.forEach(
            (lane, offsets) ->
                assertThat(committed).containsEntry(lane, (long) offsets.nextClearBit(0)));
      }
    }
    unreleased.forEach(Ticket::release);
    assertThat(budget.usedBytes()).isZero();
  }
}
