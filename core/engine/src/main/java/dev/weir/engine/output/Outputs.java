package dev.weir.engine.output;

import dev.weir.api.Metrics;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.TombstoneFilter;
import dev.weir.binding.Shape;
import dev.weir.engine.chain.ChainRules;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.ByteBudget;
import dev.weir.engine.checkpoint.RecordRef;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.metrics.StageKind;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.SinkRoute;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Mailbox;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One worker's outputs: one for each sink, and the error destination. They outlive its readers. */
public final class Outputs implements SinkOutput.Owner {
  private static final long MAX_ERROR_BUDGET_BYTES = 32 << 20;

  public final ByteBudget budget;
  public final ProcessingContext context;
  public final Backpressure backpressure;

  final RunContext run;
  final DeferredRecords deferred;
  final Function<SinkDelivery, Dispatcher> dispatchers;

  /** The worker's, to which acknowledgements are posted. */
  final Mailbox mailbox;

  /** By the name of a route, or of an error destination's stage. */
  final Function<String, SinkDelivery> deliveries;

  private final ByteBudget errorBudget;
  private final ErrorOutput errors;
  private final Metrics.Gauge bufferedBytes;

  /** The routes' outputs in order, and then those of error records, which the others feed. */
  private final List<SinkOutput<?>> all = new ArrayList<>();

  private final List<SinkRoute<?>> routes = new ArrayList<>();
  private final List<Stage> stages = new ArrayList<>();

  /** Acknowledgements whose rejected rows wait for room in the error budget. */
  private final List<Runnable> awaitingErrorBudget = new ArrayList<>();

  /** Fails if the error destination's table cannot take error records. */
  public Outputs(
      RunContext run,
      int worker,
      Mailbox mailbox,
      ChainRules rules,
      Function<String, SinkDelivery> deliveries,
      Function<SinkDelivery, Dispatcher> dispatchers) {
    this.run = run;
    this.mailbox = mailbox;
    this.deliveries = deliveries;
    this.dispatchers = dispatchers;
    this.budget = new ByteBudget(run.workerBudgetBytes());
    this.errorBudget = new ByteBudget(Math.min(budget.limitBytes() / 4, MAX_ERROR_BUDGET_BYTES));
    this.backpressure = new Backpressure(budget, errorBudget, all);
    this.context = new ProcessingContext(this, worker, rules);
    this.deferred = new DeferredRecords(context.bufferLimitBytes());
    this.bufferedBytes =
        run.metrics()
            .gauge(
                "etl_worker_buffered_bytes",
                "Bytes held for records that are not yet delivered",
                Map.of("worker", Integer.toString(worker)));
    this.errors = new ErrorOutput(this, errorBudget);
    all.addAll(errors.outputs());
    all.forEach(output -> stages.add(output.stage));
  }

  /** Adds the output of a route. Fails if records of this type do not fit the sink's table. */
  public <T> SinkOutput<T> addSink(SinkRoute<?> route, Class<T> type) {
    Stage stage = addStage(StageKind.SINK, route.name(), route.policy());
    SinkOutput<T> output = new SinkOutput<>(this, stage, Shape.of(type), budget, this);
    all.add(routes.size(), output);
    routes.add(route);
    return output;
  }

  public Router addRouter(List<Router.Branch<?>> branches) {
    return new Router(context, addStage(StageKind.ROUTER, Plan.ROUTE_STAGE, null), branches);
  }

  private Stage addStage(StageKind kind, String name, @Nullable ErrorPolicy policy) {
    stages.add(context.newStage(kind, name, policy, ErrorPolicy.TO_ERROR));
    return stages.getLast();
  }

  /** Error records name the chain's stages, which are known only once the chain is built. */
  public void setChainStages(List<Stage> chain) {
    errors.recorder.setChainStages(chain);
  }

  /** Gives the current payload, a tombstone, to the sinks that take it. Returns whether any did. */
  public boolean forwardTombstone() {
    boolean taken = false;
    for (int i = 0; i < routes.size(); i++) {
      Object when = routes.get(i).when();
      if (when == null || TombstoneFilter.passes(when, context.meta())) {
        taken |= all.get(i).addTombstone(context.record());
      }
    }
    return taken;
  }

  /** Seals the batches that are due. Returns when the next one is. */
  public long sealDue(long nowNanos) {
    resumeDeferred(nowNanos);
    long nextDueNanos = Long.MAX_VALUE;
    for (SinkOutput<?> output : all) {
      nextDueNanos = Math.min(nextDueNanos, output.batcher.sealDue(nowNanos));
    }
    return nextDueNanos;
  }

  public void sealAll() {
    resumeDeferred(run.scheduler().nanoTime());
    all.forEach(output -> output.batcher.sealAll());
  }

  /** Seals without lingering, for each sink that has a free write. For others, rows gather. */
  public void sealForIdleSinks() {
    for (SinkOutput<?> output : all) {
      if (output.inFlight.hasFreeWrite()) {
        output.batcher.sealAll();
      }
    }
  }

  private void resumeDeferred(long nowNanos) {
    if (!context.isPaused()) {
      deferred.resume(context, nowNanos);
    }
  }

  public void publishCounts() {
    stages.forEach(Stage::publish);
    bufferedBytes.set((double) (budget.usedBytes() + errorBudget.usedBytes()));
  }

  @Override
  public void sendToError(
      Stage stage, RecordRef record, @Nullable Object current, WeirException failure) {
    errors.add(stage, record, current, failure);
  }

  @Override
  public boolean waitsForErrorBudget(Runnable retry) {
    boolean isFull =
        errorBudget.isSpent() && errors.outputs().stream().anyMatch(SinkOutput::hasInFlight);
    if (isFull) {
      awaitingErrorBudget.add(retry);
    }
    return isFull;
  }

  @Override
  public void batchCompleted(Provenance rows) {
    awaitingErrorBudget.forEach(mailbox::post);
    awaitingErrorBudget.clear();
  }

  @Override
  public void loadIncreased() {
    backpressure.requestRecheck();
    context.askForPause();
  }
}
