package dev.weir.engine.output;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Metrics;
import dev.weir.api.chain.Collector;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Meta;
import dev.weir.engine.chain.ChainHost;
import dev.weir.engine.chain.ChainRules;
import dev.weir.engine.chain.DeferredRecord;
import dev.weir.engine.chain.DeliveryState;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.RecordRef;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.metrics.StageKind;
import dev.weir.engine.run.RunContext;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A worker's {@link ChainHost}. It knows the ticket and the payload that are being processed, so
 * that records can go through the stages bare, with no wrapper around each.
 */
public final class ProcessingContext extends ChainHost {
  private final RunContext run;
  private final int worker;
  private final Outputs outputs;
  private @Nullable Ticket ticket;
  private int payload;
  private @Nullable PauseHandler pauseHandler;
  private boolean paused;

  /** Does the worker's other work while its chain is paused in the middle of a payload. */
  public interface PauseHandler {
    /** True if that work is overdue. Called often. */
    boolean isDue();

    /**
     * Does that work once, and again for as long as {@code blocked} is true.
     *
     * @return why the rest of the payload is given up, or null
     */
    @Nullable WeirException workWhile(BooleanSupplier blocked, Ticket ticket, int payload);
  }

  ProcessingContext(Outputs outputs, int worker, ChainRules rules) {
    super(rules);
    this.run = outputs.run;
    this.worker = worker;
    this.outputs = outputs;
  }

  /** Makes this worker's instance of a stage. {@code usual} is the default policy for its kind. */
  public Stage newStage(StageKind kind, String name, @Nullable ErrorPolicy own, ErrorPolicy usual) {
    return new Stage(run.metrics().stage(kind, name), run.plan().errors().policy(own, usual), this);
  }

  @Override
  protected Stage newOperatorStage(String name, @Nullable ErrorPolicy policy) {
    return newStage(StageKind.OPERATOR, name, policy, ErrorPolicy.FAIL);
  }

  @Override
  public String pipeline() {
    return run.pipeline();
  }

  @Override
  public int worker() {
    return worker;
  }

  @Override
  public Metrics metrics() {
    return run.metrics();
  }

  @Override
  protected boolean isAbandoned() {
    return run.supervisor().hasGivenUp();
  }

  @Override
  protected long bufferLimitBytes() {
    return outputs.budget.limitBytes() / 8;
  }

  // The current record

  /** Makes a payload the current one. If it already is, the numbering of its children goes on. */
  public void enter(Ticket next, int index) {
    if (!next.equals(ticket) || index != payload) {
      ticket = next;
      moveTo(index);
    }
  }

  /** Moves to another payload of the current ticket. */
  public void moveTo(int index) {
    payload = index;
    beginPayload();
  }

  void resume(RecordRef deferred) {
    ticket = deferred.ticket();
    moveTo(deferred.payloadIndex());
    resumeChild(deferred.child());
  }

  public void leave() {
    ticket = null;
    clearAbort();
  }

  public RecordRef record() {
    return new RecordRef(ticket(), payload, child());
  }

  /** A collector that adds each record to the sink as a row of the current payload. */
  public <T> Collector<T> into(SinkOutput<T> sink) {
    return record -> sink.add(record, ticket(), payload, child());
  }

  @Override
  public Meta meta() {
    return ticket().payload(payload);
  }

  @Override
  protected DeliveryState delivery() {
    return ticket().delivery;
  }

  @Override
  protected int payloadIndex() {
    return payload;
  }

  @Override
  public void sendToError(Stage stage, @Nullable Object current, WeirException failure) {
    outputs.sendToError(stage, record(), current, failure);
  }

  @Override
  protected boolean defer(DeferredRecord deferred) {
    return outputs.deferred.add(record(), deferred);
  }

  @Override
  protected boolean hasTooManyErrors() {
    return ticket().errors.hasTooManyErrors(payload);
  }

  @Override
  protected void noteDropped(int position) {
    ticket().errors.noteDropped(payload, position);
  }

  private Ticket ticket() {
    Ticket current = ticket;
    if (current == null) {
      throw new IllegalStateException("There is no current record outside a stage's own call");
    }
    return current;
  }

  // Pausing in the middle of a payload

  public void setPauseHandler(PauseHandler handler) {
    pauseHandler = handler;
  }

  /** True if an operator's call is on the stack, so that the chain must not be entered. */
  public boolean isPaused() {
    return paused;
  }

  @Override
  protected void pause() {
    if (outputs.backpressure.mustPause() || requireNonNull(pauseHandler).isDue()) {
      pauseWhile(outputs.backpressure::mustPause);
    }
  }

  /** Each sink encodes its own copy of a record, so the budget can run out between two sinks. */
  void pauseIfOverdrawn() {
    if (outputs.budget.isOverdrawn()) {
      pause();
    }
  }

  @Override
  protected void awaitDelivery() {
    pauseWhile(
        () -> {
          outputs.sealAll();
          return outputs.backpressure.awaitsSinks();
        });
    super.awaitDelivery();
    outputs.deferred.dropDuplicates();
  }

  private void pauseWhile(BooleanSupplier blocked) {
    rethrowAbort();
    WeirException givenUp;
    paused = true;
    try {
      givenUp = requireNonNull(pauseHandler).workWhile(blocked, ticket(), payload);
    } finally {
      paused = false;
      // An abort during the pause came from a sink, and the worker has handled it.
      clearAbort();
      outputs.backpressure.requestRecheck();
    }
    if (givenUp != null) {
      throw abort(givenUp);
    }
  }
}
