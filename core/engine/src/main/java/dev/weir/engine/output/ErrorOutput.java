package dev.weir.engine.output;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.type.Row;
import dev.weir.binding.Binder;
import dev.weir.binding.Shape;
import dev.weir.engine.chain.HeapSize;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.ByteBudget;
import dev.weir.engine.checkpoint.RecordRef;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.errors.ErrorLineEncoder;
import dev.weir.engine.errors.ErrorLines;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.engine.errors.ErrorTable;
import dev.weir.engine.errors.RecentErrorBuffer;
import dev.weir.engine.metrics.StageKind;
import dev.weir.engine.plan.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One worker's output to the error destination. An error record holds its payload's ticket like any
 * other row, so the offset is committed only once the record is durable. If the destination rejects
 * the record, it goes to the fallback, or stops the pipeline if there is none.
 */
final class ErrorOutput implements SinkOutput.Owner {
  private static final System.Logger LOG = System.getLogger("dev.weir");

  final ErrorRecorder recorder;

  private final Outputs owner;
  private final ByteBudget budget;
  private final SinkOutput<Row> destination;
  private final @Nullable SinkOutput<Row> fallback;

  /** Null unless the destination is error files. */
  private final @Nullable ErrorLineEncoder lines;

  /**
   * The unacknowledged error records, kept for the fallback, since the destination gives a rejected
   * row back only in its own form. Each row's provenance has the key in place of a child number.
   */
  private final Map<Integer, KeptRow> keptForFallback = new HashMap<>();

  private int lastKey;
  private boolean warned;

  private record KeptRow(Row row, long bytes) {}

  /** Fails if the destination's table cannot take error records. */
  ErrorOutput(Outputs owner, ByteBudget budget) {
    try {
      Binder.checkFit(ErrorTable.STRUCT, owner.deliveries.apply(Plan.ERRORS_STAGE).table());
    } catch (WeirException mismatch) {
      throw mismatch
          .with(ErrorField.SINK, Plan.ERRORS_STAGE)
          .with(ErrorField.REMEDY, "Give the table the columns that docs/errors.md lists.");
    }

    this.owner = owner;
    this.budget = budget;
    this.recorder = new ErrorRecorder(owner.run);
    boolean hasFallback = owner.run.plan().errors().fallback() != null;
    ErrorPolicy policy = hasFallback ? ErrorPolicy.TO_ERROR : ErrorPolicy.FAIL;
    this.destination = open(Plan.ERRORS_STAGE, policy, this);
    this.fallback = hasFallback ? open(Plan.FALLBACK_STAGE, ErrorPolicy.FAIL, owner) : null;
    this.lines =
        ErrorLines.isFormatOf(destination.delivery.table()) ? new ErrorLineEncoder() : null;
  }

  private SinkOutput<Row> open(String name, ErrorPolicy policy, SinkOutput.Owner ownedBy) {
    Stage stage = owner.context.newStage(StageKind.ERROR_DESTINATION, name, policy, policy);
    return new SinkOutput<>(owner, stage, Shape.of(Row.class), budget, ownedBy);
  }

  /** The destination, and then the fallback if there is one. */
  List<SinkOutput<Row>> outputs() {
    return fallback == null ? List.of(destination) : List.of(destination, fallback);
  }

  /** Makes the error record of a record that has failed in this stage, and sends it. */
  void add(Stage stage, RecordRef ref, @Nullable Object current, WeirException failure) {
    try {
      ErrorRecord error = recorder.record(stage, ref, current, failure);
      Ticket ticket = ref.ticket();
      ticket.errors.countError(ref.payloadIndex(), HeapSize.of(error.current(), Long.MAX_VALUE));
      if (!ticket.observer.recordFailed(ref, failure, error)) {
        send(rowOf(error), ref);
      }
    } catch (Throwable e) {
      throw destination.stage.bug(e);
    }
  }

  private Row rowOf(ErrorRecord error) {
    return lines == null || RecentErrorBuffer.isLarge(error)
        ? ErrorRows.toRow(error)
        : ErrorLines.rowOf(lines.encode(error));
  }

  private void send(Row row, RecordRef ref) {
    lastKey = lastKey % Integer.MAX_VALUE + 1;
    if (fallback != null) {
      long bytes = HeapSize.of(row, budget.limitBytes());
      budget.charge(bytes);
      keptForFallback.put(lastKey, new KeptRow(row, bytes));
    }
    Row fitted = ErrorTable.fit(row, destination.delivery.table());
    destination.add(fitted, ref.ticket(), ref.payloadIndex(), lastKey);
    if (budget.isSpent() && !destination.hasInFlight()) {
      destination.batcher.sealAll();
    }
  }

  /** The destination has rejected an error record. */
  @Override
  public void sendToError(Stage stage, RecordRef ref, Object rejected, WeirException failure) {
    if (!warned) {
      warned = true;
      LOG.log(
          System.Logger.Level.WARNING,
          "{0}: error records that their destination rejects are kept in {1}, after {2}",
          owner.run.pipeline(),
          requireNonNull(owner.run.plan().errors().fallback()).description(),
          failure.getMessage());
    }
    Row row = requireNonNull(removeKept(ref.child()));
    requireNonNull(fallback).add(row, ref.ticket(), ref.payloadIndex(), 0);
  }

  @Override
  public void batchCompleted(Provenance rows) {
    for (int row = 0; row < rows.rows() && !keptForFallback.isEmpty(); row++) {
      removeKept(rows.recordOf(row).child());
    }
    owner.batchCompleted(rows);
  }

  private @Nullable Row removeKept(int key) {
    KeptRow kept = keptForFallback.remove(key);
    if (kept == null) {
      return null;
    }
    budget.refund(kept.bytes);
    return kept.row;
  }

  @Override
  public void loadIncreased() {
    recorder.batchSealed();
    owner.loadIncreased();
  }
}
