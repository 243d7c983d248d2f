package dev.weir.engine.output;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.type.Row;
import dev.weir.binding.Binder;
import dev.weir.engine.chain.HeapSize;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.ByteBudget;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.engine.errors.ErrorTable;
import dev.weir.engine.errors.Replayed;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.run.RunContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One worker's side of the error destination. An error record that the destination rejects goes to
 * the fallback, or stops the pipeline if there is none.
 */
final class ErrorOutput implements SinkOutput.Owner {
  private static final System.Logger LOG = System.getLogger("dev.weir");

  private final RunContext run;
  private final SinkOutput.Owner worker;
  private final ByteBudget budget;
  private final ErrorRecorder recorder;
  private final SinkDelivery delivery;
  private final SinkOutput<Row> destination;
  private final @Nullable SinkOutput<Row> fallback;

  /**
   * What the fallback would get, since a destination gives back only its own form of a row. The key
   * travels with the row in place of its child's number.
   */
  private final Map<Integer, Unsettled> unsettled = new HashMap<>();

  private int lastKey;
  private boolean warned;

  private record Unsettled(Row record, long bytes) {}

  /** Makes the output of one of the two sinks. */
  interface Opener {
    SinkOutput<Row> open(String stage, ErrorPolicy policy, SinkOutput.Owner owner);
  }

  /** Fails if the destination's table cannot take error records. */
  ErrorOutput(
      RunContext run,
      SinkOutput.Owner worker,
      SinkDelivery delivery,
      ByteBudget budget,
      Opener opener) {
    try {
      Binder.checkFit(ErrorTable.STRUCT, delivery.table());
    } catch (WeirException mismatch) {
      throw mismatch
          .with(ErrorField.SINK, Plan.ERRORS_STAGE)
          .with(ErrorField.REMEDY, "Give the table the columns that docs/errors.md lists.");
    }
    this.run = run;
    this.worker = worker;
    this.budget = budget;
    this.recorder = new ErrorRecorder(run);
    this.delivery = delivery;
    boolean hasFallback = run.plan().errors().fallback() != null;
    this.destination =
        opener.open(Plan.ERRORS_STAGE, hasFallback ? ErrorPolicy.TO_ERROR : ErrorPolicy.FAIL, this);
    this.fallback = hasFallback ? opener.open(Plan.FALLBACK_STAGE, ErrorPolicy.FAIL, worker) : null;
  }

  /** In the order in which they feed each other. */
  List<SinkOutput<Row>> outputs() {
    return fallback == null ? List.of(destination) : List.of(destination, fallback);
  }

  ErrorRecorder recorder() {
    return recorder;
  }

  void add(Stage stage, Origin origin, @Nullable Object current, WeirException failure) {
    try {
      ErrorRecord made = recorder.record(stage, origin, current, failure);
      origin.ticket().countError(origin.payload(), HeapSize.of(made.current(), Long.MAX_VALUE));
      if (origin.ticket().payload(origin.payload()) instanceof Replayed replayed) {
        replayed.failed(made);
        return;
      }
      Row record = ErrorRows.toRow(made);
      lastKey = lastKey % Integer.MAX_VALUE + 1;
      if (fallback != null) {
        long bytes = HeapSize.of(record, budget.limitBytes());
        budget.charge(bytes);
        unsettled.put(lastKey, new Unsettled(record, bytes));
      }
      destination.add(
          ErrorTable.fit(record, delivery.table()), origin.ticket(), origin.payload(), lastKey);
      if (budget.isSpent() && !destination.hasInFlight()) {
        destination.sealAll();
      }
    } catch (Throwable e) {
      throw destination.stage().bug(e);
    }
  }

  @Override
  public void sendToError(Stage stage, Origin origin, Object rejected, WeirException failure) {
    if (!warned) {
      warned = true;
      LOG.log(
          System.Logger.Level.WARNING,
          "{0}: error records that their destination rejects are kept in {1}, after {2}",
          run.pipeline(),
          requireNonNull(run.plan().errors().fallback()).description(),
          failure.getMessage());
    }
    Row record = requireNonNull(take(origin.child()));
    requireNonNull(fallback).add(record, origin.ticket(), origin.payload(), 0);
  }

  @Override
  public void settled(Provenance rows) {
    for (int row = 0; row < rows.rows() && !unsettled.isEmpty(); row++) {
      take(rows.origin(row).child());
    }
    worker.settled(rows);
  }

  private @Nullable Row take(int key) {
    Unsettled taken = unsettled.remove(key);
    if (taken == null) {
      return null;
    }
    budget.refund(taken.bytes);
    return taken.record;
  }

  @Override
  public void interruptReading(Stage by) {
    recorder.batchSealed();
    worker.interruptReading(by);
  }
}
