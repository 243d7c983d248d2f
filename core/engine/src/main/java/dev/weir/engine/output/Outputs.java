package dev.weir.engine.output;

import dev.weir.api.Metrics;
import dev.weir.api.chain.Collector;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Caller;
import dev.weir.api.source.TombstoneFilter;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.Shape;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.ByteBudget;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.metrics.StageKind;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.Route;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Mailbox;
import dev.weir.toolkit.request.ReplySink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All of one worker's sinks, and its error destination. They outlive the worker's restarts. */
public final class Outputs implements SinkOutput.Owner {
  private static final long MAX_ERROR_BUDGET_BYTES = 32 << 20;

  private final RunContext run;
  private final Mailbox mailbox;
  private final Cursor cursor;
  private final ByteBudget budget;
  private final ByteBudget errorBudget;
  private final ErrorOutput errors;
  private final List<SinkOutput<?>> all = new ArrayList<>();
  private final List<SinkOutput<?>> unconditional = new ArrayList<>();
  private final Postponed postponed;
  private final List<Runnable> awaitingErrors = new ArrayList<>();
  private final List<Stage> stages = new ArrayList<>();
  private final @Nullable ChangeRouter changes;
  private final Collector<Object> collector;
  private final Metrics.Gauge usedBytes;
  private boolean interrupted;

  /**
   * Binds the records to the sinks' tables, which fails if they do not fit.
   *
   * @param deliveries by the names of the routes, of {@link Plan#ERRORS_STAGE} and of {@link
   *     Plan#FALLBACK_STAGE}
   * @param tables those of a change stream
   */
  public Outputs(
      RunContext run,
      int worker,
      Mailbox mailbox,
      Function<String, SinkDelivery> deliveries,
      List<String> tables) {
    this.run = run;
    this.mailbox = mailbox;
    this.cursor = new Cursor(run, worker, this);
    this.budget = new ByteBudget(run.workerBudgetBytes());
    this.errorBudget = new ByteBudget(Math.min(budget.limitBytes() / 4, MAX_ERROR_BUDGET_BYTES));
    this.postponed = new Postponed(spareBytes());
    this.usedBytes =
        run.metrics()
            .gauge(
                "etl_worker_buffered_bytes",
                "Bytes held for records that are not yet delivered",
                Map.of("worker", Integer.toString(worker)));
    this.errors =
        new ErrorOutput(
            run,
            this,
            deliveries.apply(Plan.ERRORS_STAGE),
            errorBudget,
            (name, policy, owner) ->
                new SinkOutput<>(
                    run,
                    mailbox,
                    deliveries.apply(name),
                    Shape.of(Row.class),
                    cursor.newStage(StageKind.ERROR_DESTINATION, name, policy, policy),
                    errorBudget,
                    owner));
    this.changes = run.plan().source().isChangeStream() ? routeChanges(deliveries, tables) : null;
    this.collector = changes == null ? routeRecords(deliveries) : changes.collector();
    all.addAll(errors.outputs());
    all.forEach(output -> stages.add(output.stage()));
  }

  @SuppressWarnings("unchecked") // A lone sink's type is the chain's.
  private Collector<Object> routeRecords(Function<String, SinkDelivery> deliveries) {
    List<Router.Branch<?>> branches = new ArrayList<>();
    for (Route<?> route : run.plan().routes()) {
      branches.add(branch(route, deliveries.apply(route.name())));
    }
    return branches.size() == 1 && branches.getFirst().route().when() == null
        ? (Collector<Object>) branches.getFirst().sink()
        : new Router(newRouterStage(), branches);
  }

  private ChangeRouter routeChanges(
      Function<String, SinkDelivery> deliveries, List<String> tables) {
    List<ChangeOutput> outputs = new ArrayList<>();
    for (Route<?> route : run.plan().routes()) {
      SinkDelivery delivery = deliveries.apply(route.name());
      outputs.add(
          new ChangeOutput(
              route, run.plan().mode(), newOutput(route, Row.class, delivery), delivery, cursor));
    }
    return new ChangeRouter(newRouterStage(), outputs, tables);
  }

  private Stage newRouterStage() {
    stages.add(cursor.newStage(StageKind.ROUTER, Plan.ROUTE_STAGE, null, ErrorPolicy.TO_ERROR));
    return stages.getLast();
  }

  private <T> SinkOutput<T> newOutput(Route<?> route, Class<T> type, SinkDelivery delivery) {
    Stage stage =
        cursor.newStage(StageKind.SINK, route.name(), route.policy(), ErrorPolicy.TO_ERROR);
    SinkOutput<T> output =
        new SinkOutput<>(run, mailbox, delivery, Shape.of(type), stage, budget, this);
    all.add(output);
    return output;
  }

  private <T> Router.Branch<T> branch(Route<T> route, SinkDelivery delivery) {
    SinkOutput<T> output = newOutput(route, route.type(), delivery);
    if (route.when() == null) {
      unconditional.add(output);
    }
    return new Router.Branch<>(route, cursor.into(output));
  }

  public Cursor cursor() {
    return cursor;
  }

  public ByteBudget budget() {
    return budget;
  }

  /** Where a chain's output goes. */
  public Collector<Object> collector() {
    return collector;
  }

  /** Gives the tombstone in hand to the sinks that pass it on, and returns whether any has. */
  public boolean forwardTombstone() {
    List<? extends Route<?>> routes = run.plan().routes();
    boolean taken = false;
    // The routes' outputs come first, in order.
    for (int i = 0; i < routes.size(); i++) {
      Object when = routes.get(i).when();
      if (when == null || TombstoneFilter.passes(when, cursor.meta())) {
        taken |= all.get(i).addTombstone(cursor.origin());
      }
    }
    return taken;
  }

  /** Null unless the source is a change stream. */
  public @Nullable ChangeRouter changes() {
    return changes;
  }

  public void defineStages(List<Stage> chain) {
    errors.recorder().defineStages(chain);
  }

  /**
   * Refuses rows of a struct that a sink which takes every record can never take. False means that
   * a table is being described again first, since it is older than {@code seenAtNanos}.
   */
  public boolean admit(Type.Struct rows, long seenAtNanos) {
    return changes != null
        ? changes.admit(rows, seenAtNanos)
        : unconditional.stream().allMatch(output -> output.admit(rows, seenAtNanos));
  }

  /** Seals what is due, and returns when the next batch is. */
  public long step(long nowNanos) {
    resumePostponed(nowNanos);
    long nextDueNanos = Long.MAX_VALUE;
    for (SinkOutput<?> output : all) {
      nextDueNanos = Math.min(nextDueNanos, output.step(nowNanos));
    }
    return nextDueNanos;
  }

  public void sealAll() {
    resumePostponed(run.scheduler().nanoTime());
    all.forEach(SinkOutput::sealAll);
  }

  private void resumePostponed(long nowNanos) {
    if (!cursor.isPaused()) {
      postponed.resume(cursor, nowNanos);
    }
  }

  /** Seals without lingering, wherever a write could start at once. */
  public void sealForIdleSinks() {
    all.forEach(SinkOutput::sealIfIdle);
  }

  /**
   * Whether more payloads may be put through the chain. A spent budget holds them up only while a
   * delivery is under way that will refund some of it.
   */
  public boolean hasRoom() {
    interrupted = false;
    boolean spent = budget.isSpent() || errorBudget.isSpent();
    return !(spent && any(SinkOutput::hasInFlight))
        && !any(SinkOutput::isWellSupplied)
        && !any(SinkOutput::isAwaitingTable)
        && !isRecovering();
  }

  /** Whether a payload that is half done must wait before its next record. */
  public boolean isOverdrawn() {
    return ((budget.isOverdrawn() || errorBudget.isOverdrawn()) && any(SinkOutput::hasInFlight))
        || any(SinkOutput::isAwaitingTable);
  }

  /** The most that each of the chain's own buffers may take. */
  long spareBytes() {
    return budget.limitBytes() / 8;
  }

  /** Stops the pump after the payload in hand, until the worker's next step. */
  void endPump() {
    interrupted = true;
  }

  /**
   * Seals early if the open batches, and the payloads that they hold, have taken the whole budget.
   */
  public void makeRoom() {
    if (budget.isSpent() && !any(SinkOutput::hasInFlight)) {
      sealAll();
    }
  }

  /** Whether something has happened since {@link #hasRoom()} that may change its answer. */
  public boolean isInterrupted() {
    return interrupted;
  }

  public boolean isRecovering() {
    return any(SinkOutput::isRecovering);
  }

  /** Whether any record is waiting for a sink's answer. */
  public boolean isBusy() {
    return any(output -> output.hasInFlight() || output.isAwaitingTable());
  }

  Postponed postponed() {
    return postponed;
  }

  public void publishCounts() {
    stages.forEach(Stage::publish);
    usedBytes.set((double) (budget.usedBytes() + errorBudget.usedBytes()));
  }

  @Override
  public void sendToError(
      Stage stage, Origin origin, @Nullable Object current, WeirException failure) {
    Caller caller = origin.ticket().caller();
    if (caller != null) {
      boolean toOrigin = run.plan().errors().destination() instanceof ReplySink;
      caller.failed(origin.payload(), stage.name(), failure, toOrigin);
    }
    errors.add(stage, origin, current, failure);
  }

  @Override
  public boolean awaitsRoomForErrors(Runnable retry) {
    boolean isFull =
        errorBudget.isSpent() && errors.outputs().stream().anyMatch(SinkOutput::hasInFlight);
    if (isFull) {
      awaitingErrors.add(retry);
    }
    return isFull;
  }

  @Override
  public void settled(Provenance rows) {
    awaitingErrors.forEach(mailbox::post);
    awaitingErrors.clear();
  }

  @Override
  public void interruptReading(Stage by) {
    interrupted = true;
    cursor.askForPause();
  }

  private boolean any(Predicate<SinkOutput<?>> condition) {
    for (SinkOutput<?> output : all) {
      if (condition.test(output)) {
        return true;
      }
    }
    return false;
  }
}
