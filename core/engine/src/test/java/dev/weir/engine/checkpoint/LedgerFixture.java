package dev.weir.engine.checkpoint;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Lane;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.engine.FakeSource;
import java.util.Map;

/** A ledger, with short ways to open tickets in it. */
abstract class LedgerFixture {
  static final Lane A = new Lane("topic", "a");
  static final Lane B = new Lane("topic", "b");

  final WeirException failure = Errors.WRITE_FAILED.because("a test");
  final ByteBudget budget = new ByteBudget(1_000);
  Ledger ledger = new Ledger(new RunErrorCounts(ErrorLimit.NONE), budget);

  /** Opens a ticket that mixes payloads if a group is open, as a worker does. */
  Ticket open(Lane lane, long firstOffset, int size) {
    return ledger.open(
        FakeSource.batch(lane, firstOffset, size), BatchObserver.NONE, ledger.isGroupOpen(), 0);
  }

  Map<Lane, Long> committable() {
    ledger.advance(0);
    return ledger.committable();
  }
}
