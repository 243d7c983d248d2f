package dev.weir.engine.output;

import static dev.weir.engine.FakeSource.LANE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.Errors;
import dev.weir.api.source.Lane;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.engine.FakeSource;
import dev.weir.engine.checkpoint.BatchObserver;
import dev.weir.engine.checkpoint.ByteBudget;
import dev.weir.engine.checkpoint.Ledger;
import dev.weir.engine.checkpoint.RecordRef;
import dev.weir.engine.checkpoint.RunErrorCounts;
import dev.weir.engine.checkpoint.Ticket;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

final class ProvenanceTest {
  private final Ledger ledger =
      new Ledger(new RunErrorCounts(ErrorLimit.NONE), new ByteBudget(1_000));
  private final Provenance provenance = new Provenance();

  @Property(tries = 300, seed = "1")
  void everyRowLeadsBackToItsRecord(@ForAll long seed) {
    Random random = new Random(seed);
    List<Ticket> tickets = List.of(open(LANE, 0), open(LANE, 10));
    Provenance tested = new Provenance();
    List<RecordRef> added = new ArrayList<>();
    RecordRef ref = new RecordRef(tickets.getFirst(), 0, 0);

    for (int row = 0; row < 200; row++) {
      int payload = ref.payloadIndex();
      ref =
          switch (random.nextInt(8)) {
            case 0 -> new RecordRef(tickets.get(random.nextInt(2)), payload + 1, ref.child());
            case 1 -> new RecordRef(ref.ticket(), random.nextInt(1 << 20), random.nextInt(1 << 30));
            case 2 -> ref;
            case 3, 4 -> new RecordRef(ref.ticket(), payload, ref.child() + 1);
            default -> new RecordRef(ref.ticket(), payload + 1, 0);
          };
      tested.add(ref.ticket(), ref.payloadIndex(), ref.child());
      added.add(ref);
    }

    assertThat(IntStream.range(0, tested.rows()).mapToObj(tested::recordOf)).isEqualTo(added);
  }

  @Test
  void consecutivePayloadsTakeNoMoreMemoryThanOne() {
    Ticket ticket = open(LANE, 0);
    provenance.add(ticket, 0, 0);
    long bytes = provenance.sizeBytes();

    IntStream.range(1, 10).forEach(payload -> provenance.add(ticket, payload, 0));

    assertThat(provenance.sizeBytes()).isEqualTo(bytes);
  }

  @Test
  void holdsItsTicketsUntilItIsReleased() {
    addAndRelease(open(LANE, 0));
    assertThat(committable()).isEmpty();

    provenance.release();
    assertThat(committable()).isEqualTo(Map.of(LANE, 10L));
  }

  @Test
  void failedRowsLetThePayloadsBeforeThemBeCommitted() {
    addAndRelease(open(LANE, 0));
    BitSet failed = new BitSet();
    failed.set(6, 8);

    provenance.fail(failed, Errors.WRITE_FAILED.because("a test"), 0);
    provenance.release();

    assertThat(committable()).isEqualTo(Map.of(LANE, 6L));
  }

  @Test
  void rowsOfARevokedLaneAreWithdrawn() {
    Lane revoked = new Lane("topic", "1");
    addAndRelease(open(LANE, 0));
    addAndRelease(open(revoked, 0));

    ledger.revoke(Set.of(revoked));

    assertThat(provenance.withdrawnRows().stream().toArray())
        .isEqualTo(IntStream.range(10, 20).toArray());
  }

  private Ticket open(Lane lane, long firstOffset) {
    return ledger.open(FakeSource.batch(lane, firstOffset, 10), BatchObserver.NONE, false, 0);
  }

  /** Adds a row for each payload, and releases the worker's own hold. */
  private void addAndRelease(Ticket ticket) {
    IntStream.range(0, ticket.size()).forEach(payload -> provenance.add(ticket, payload, 0));
    ticket.release();
  }

  private Map<Lane, Long> committable() {
    ledger.advance(0);
    return ledger.committable();
  }
}
