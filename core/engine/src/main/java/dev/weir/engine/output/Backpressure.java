package dev.weir.engine.output;

import dev.weir.engine.checkpoint.ByteBudget;
import java.util.List;
import java.util.function.Predicate;

/** Decides from one worker's budgets and sinks whether it may process more records. */
public final class Backpressure {
  private final ByteBudget budget;
  private final ByteBudget errorBudget;
  private final List<SinkOutput<?>> outputs;
  private boolean needsRecheck;

  Backpressure(ByteBudget budget, ByteBudget errorBudget, List<SinkOutput<?>> outputs) {
    this.budget = budget;
    this.errorBudget = errorBudget;
    this.outputs = outputs;
  }

  /**
   * True if more payloads may go through the chain. A spent budget stops them only while a batch is
   * in flight whose delivery will refund some of it.
   */
  public boolean hasRoom() {
    needsRecheck = false;
    boolean spent = budget.isSpent() || errorBudget.isSpent();
    return !(spent && any(SinkOutput::hasInFlight))
        && !any(output -> output.inFlight.isSaturated())
        && !any(SinkOutput::isAwaitingTable)
        && !isRecovering();
  }

  /** True if something has happened since {@link #hasRoom()} that may change its answer. */
  public boolean needsRecheck() {
    return needsRecheck;
  }

  /** Makes the worker return to its loop after the current payload. */
  void requestRecheck() {
    needsRecheck = true;
  }

  /** True if the worker must wait even in the middle of a payload. */
  boolean mustPause() {
    return ((budget.isOverdrawn() || errorBudget.isOverdrawn()) && any(SinkOutput::hasInFlight))
        || any(SinkOutput::isAwaitingTable);
  }

  /** True if open batches and their payloads take the whole budget. Only a seal frees any. */
  public boolean needsSeal() {
    return budget.isSpent() && !any(SinkOutput::hasInFlight);
  }

  public boolean isRecovering() {
    return any(output -> output.delivery.isRecovering());
  }

  /** True if any record is waiting for a sink's answer. */
  public boolean awaitsSinks() {
    return any(output -> output.hasInFlight() || output.isAwaitingTable());
  }

  private boolean any(Predicate<SinkOutput<?>> condition) {
    for (SinkOutput<?> output : outputs) {
      if (condition.test(output)) {
        return true;
      }
    }
    return false;
  }
}
