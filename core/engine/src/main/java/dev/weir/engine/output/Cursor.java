package dev.weir.engine.output;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Metrics;
import dev.weir.api.chain.Collector;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Meta;
import dev.weir.engine.chain.ChainHost;
import dev.weir.engine.chain.Duplicate;
import dev.weir.engine.chain.Receipt;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.metrics.StageKind;
import dev.weir.engine.run.RunContext;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The payload that one worker has in hand, as its chain and its outputs see it. */
public final class Cursor extends ChainHost {
  private final RunContext run;
  private final int worker;
  private final Outputs outputs;
  private @Nullable Ticket ticket;
  private int payload;
  private @Nullable Pacer pacer;
  private boolean paused;

  /** The worker's other work, while its chain stands still in the middle of a payload. */
  public interface Pacer {
    /** Whether that work is overdue. Asked often. */
    boolean isDue();

    /**
     * Does that work once, and again for as long as {@code blocked} is true.
     *
     * @return why the rest of the payload is given up, or null
     */
    @Nullable WeirException workWhile(BooleanSupplier blocked, Ticket ticket, int payload);
  }

  Cursor(RunContext run, int worker, Outputs outputs) {
    this.run = run;
    this.worker = worker;
    this.outputs = outputs;
  }

  /** Takes a payload in hand. If it already is, its children go on being counted. */
  public void enter(Ticket held, int index) {
    if (!held.equals(ticket) || index != payload) {
      ticket = held;
      moveTo(index);
    }
  }

  public void moveTo(int index) {
    payload = index;
    beginPayload();
  }

  void returnTo(Origin origin) {
    ticket = origin.ticket();
    moveTo(origin.payload());
    resumeChild(origin.child());
  }

  public void pauseWith(Pacer worker) {
    pacer = worker;
  }

  /** Whether the chain is in the middle of a call, and must not be entered. */
  public boolean isPaused() {
    return paused;
  }

  public void leave() {
    ticket = null;
    forgetHalt();
  }

  /** Makes this worker's side of a stage; {@code usual} is the policy for its kind. */
  public Stage newStage(StageKind kind, String name, @Nullable ErrorPolicy own, ErrorPolicy usual) {
    return new Stage(run.metrics().stage(kind, name), run.plan().errors().policy(own, usual), this);
  }

  @Override
  public void sendToError(Stage stage, @Nullable Object current, WeirException failure) {
    outputs.sendToError(stage, origin(), current, failure);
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
  public Meta meta() {
    return ticket().payload(payload);
  }

  @Override
  protected Stage newOperatorStage(String name, @Nullable ErrorPolicy policy) {
    return newStage(StageKind.OPERATOR, name, policy, ErrorPolicy.FAIL);
  }

  @Override
  protected boolean isAbandoned() {
    return run.supervisor().hasGivenUp();
  }

  @Override
  protected boolean takesRequests() {
    return run.plan().takesRequests();
  }

  @Override
  protected boolean isReplay() {
    return run.plan().mode().isReplay();
  }

  @Override
  protected Receipt receipt() {
    return ticket().receipt();
  }

  @Override
  protected int payloadIndex() {
    return payload;
  }

  @Override
  protected boolean postpone(Duplicate duplicate) {
    return outputs.postponed().add(origin(), duplicate);
  }

  @Override
  protected boolean hasTooManyErrors() {
    return ticket().hasTooManyErrors(payload);
  }

  @Override
  protected void noteDropped(int position) {
    ticket().noteDropped(payload, position);
  }

  @Override
  protected long spareBytes() {
    return outputs.spareBytes();
  }

  @Override
  protected void pause() {
    if (outputs.isOverdrawn() || requireNonNull(pacer).isDue()) {
      pauseWhile(outputs::isOverdrawn);
    }
  }

  @Override
  public void betweenSinks() {
    if (outputs.budget().isOverdrawn()) {
      pause();
    }
  }

  @Override
  protected void awaitDelivery() {
    pauseWhile(
        () -> {
          outputs.sealAll();
          return outputs.isBusy();
        });
    super.awaitDelivery();
    outputs.postponed().dropDuplicates();
  }

  private void pauseWhile(BooleanSupplier blocked) {
    rethrowHalt();
    WeirException givenUp;
    paused = true;
    try {
      givenUp = requireNonNull(pacer).workWhile(blocked, ticket(), payload);
    } finally {
      paused = false;

      // A halt meanwhile was a sink's, which the worker has dealt with.
      forgetHalt();
      outputs.endPump();
    }
    if (givenUp != null) {
      throw halt(givenUp);
    }
  }

  Origin origin() {
    return new Origin(ticket(), payload, child());
  }

  /** Feeds a sink with the records of the payload in hand. */
  <T> Collector<T> into(SinkOutput<T> sink) {
    return record -> sink.add(record, ticket(), payload, child());
  }

  private Ticket ticket() {
    Ticket held = ticket;
    if (held == null) {
      throw new IllegalStateException("There is no current record outside a stage's own call");
    }
    return held;
  }
}
