package dev.weir.engine;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.binding.Shape;
import dev.weir.engine.chain.OperatorClasses;
import dev.weir.engine.checkpoint.LimitWatches;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.errors.ErrorTable;
import dev.weir.engine.output.ChangeFit;
import dev.weir.engine.output.ChangeRows;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.Route;
import dev.weir.engine.retry.Recovery;
import dev.weir.engine.retry.RetriedCall;
import dev.weir.engine.run.Resources;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Mailbox;
import dev.weir.engine.worker.WorkerSetup;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Connects a run's source and sinks, side by side, and closes them at its end. */
final class Connections {
  private final RunContext run;
  private final Mailbox mailbox;
  private final Resources resources = new Resources();
  private final List<RetriedCall<?>> calls = new ArrayList<>();
  private final List<Recovery> recoveries = new ArrayList<>();
  private final Map<String, SinkDelivery> deliveries = new LinkedHashMap<>();

  private final Findings findings = new Findings();

  private @Nullable InputFormat format;
  private @Nullable SourceConnection source;
  private boolean sourceKnowsOfOutage;

  Connections(RunContext run, Mailbox mailbox) {
    this.run = run;
    this.mailbox = mailbox;
    Plan<?, ?> plan = run.plan();
    connect(
        "source",
        () -> resources.add(plan.source().connect(run)),
        this::sourceConnected,
        this::checkSinksOfUnknownRows);
    Supplier<SinkContext> ofErrors = () -> run.forSink(ErrorTable.STRUCT, false);
    connectSink(Plan.ERRORS_STAGE, plan.errors().destination(), ofErrors, _ -> {});
    Sink fallback = plan.errors().fallback();
    if (fallback != null) {
      connectSink(Plan.FALLBACK_STAGE, fallback, ofErrors, _ -> {});
    }
    if (plan.rowTyping() == null) {
      plan.routes().forEach(route -> connectRoute(route, () -> Shape.of(route.type()).struct()));
    }
  }

  void step(long nowNanos) {
    calls.forEach(call -> call.step(nowNanos));
    deliveries.values().forEach(delivery -> delivery.step(nowNanos));
    if (!findings.isEmpty() && calls.stream().allMatch(RetriedCall::hasEnded)) {
      run.supervisor().fail(findings.takeAll());
    }
  }

  /** What workers need, once everything is connected. */
  @Nullable WorkerSetup workerSetup() {
    int errorSinks = run.plan().errors().fallback() == null ? 1 : 2;
    if (source == null
        || format == null
        || deliveries.size() < run.plan().routes().size() + errorSinks) {
      return null;
    }
    Map<String, SinkDelivery> byName = Map.copyOf(deliveries);
    return new WorkerSetup(
        run,
        source,
        format::open,
        name -> requireNonNull(byName.get(name)),
        new OperatorClasses(),
        new LimitWatches(run.plan().errors().limit()));
  }

  /** Why something cannot be reached, or null. */
  @Nullable WeirException outage() {
    for (Recovery recovery : recoveries) {
      if (recovery.cause() != null) {
        return recovery.cause();
      }
    }
    for (SinkDelivery delivery : deliveries.values()) {
      if (delivery.outage() != null) {
        return delivery.outage();
      }
    }
    return null;
  }

  boolean isRetrying() {
    return deliveries.values().stream().anyMatch(SinkDelivery::isRetrying);
  }

  /** Tells the source when the run's outage, or null, begins and ends. */
  void tellSource(@Nullable WeirException outage) {
    if (source != null && sourceKnowsOfOutage != (outage != null)) {
      sourceKnowsOfOutage = outage != null;
      source.setOutage(outage);
    }
  }

  void drain() {
    if (source != null) {
      source.stopAdmitting();
    }
    calls.forEach(RetriedCall::cancelRetries);
    deliveries.values().forEach(SinkDelivery::drain);
  }

  /** Blocks. Thread-safe. */
  void close() {
    resources.closeAll();
  }

  /** Sinks of rows wait to be told the rows' struct, from which they may make a table. */
  private void sourceConnected(SourceConnection connected) {
    source = connected;
    InputFormat input = new InputFormat(run, connected, resources);
    format = input;
    UnaryOperator<Type.Struct> typing = run.plan().rowTyping();
    if (typing != null) {
      connect(
          Plan.DECODE_STAGE,
          () -> input.outputOf(typing),
          this::connectRoutes,
          this::checkSinksOfUnknownRows);
    }
  }

  private void checkSinksOfUnknownRows() {
    if (run.plan().rowTyping() != null) {
      connectRoutes(Type.Struct.OPEN);
    }
  }

  private void connectRoutes(Type.Struct rows) {
    run.plan().routes().forEach(route -> connectRoute(route, () -> rows));
  }

  /** A worker checks the fit too, but stops at the first sink that fails. */
  private void connectRoute(Route<?> route, Supplier<Type.Struct> type) {
    if (run.plan().source().isChangeStream()) {
      connectRouteOfChanges(route, type);
      return;
    }
    boolean checksFit = run.plan().mode() == Mode.CHECK && route.when() == null;
    connectSink(
        route.name(),
        route.sink(),
        () -> run.forSink(type.get(), false),
        checksFit ? table -> Binder.checkFit(type.get(), table) : _ -> {});
  }

  private void connectRouteOfChanges(Route<?> route, Supplier<Type.Struct> type) {
    ChangeFit fit =
        new ChangeFit(run.plan(), route, source == null ? List.of() : source.tableSchemas());
    Supplier<SinkContext> context =
        () -> {
          Type.Struct rows = fit.rows().orElseGet(type);
          return run.forSink(route.sink().appliesChanges() ? rows : ChangeRows.logOf(rows), true);
        };
    connectSink(route.name(), route.sink(), context, fit::require);
  }

  private void connectSink(
      String name, Sink sink, Supplier<SinkContext> context, Consumer<Table<?>> fitCheck) {
    Supplier<SinkDelivery> call =
        () -> {
          SinkDelivery delivery =
              SinkDelivery.connect(run, mailbox, resources, name, sink, context.get());
          requireFit(fitCheck, delivery);
          return delivery;
        };
    connect(name, call, delivery -> deliveries.put(name, delivery), () -> {});
  }

  private static void requireFit(Consumer<Table<?>> fitCheck, SinkDelivery delivery) {
    try {
      fitCheck.accept(delivery.table());
    } catch (WeirException mismatch) {
      throw mismatch.with(ErrorField.SINK, delivery.name());
    }
  }

  /** If the call fails in a check, {@code checkOn} starts what can be checked without it. */
  private <T> void connect(
      String stage, Supplier<T> call, Consumer<T> onConnected, Runnable checkOn) {
    int index = calls.size();
    Supplier<Runnable> attempt =
        () -> {
          try {
            T connected = call.get();
            return () -> onConnected.accept(connected);
          } catch (WeirException failure) {
            if (run.plan().mode() != Mode.CHECK) {
              throw failure;
            }
            return () -> {
              findings.add(index, failure);
              checkOn.run();
            };
          }
        };
    Recovery recovery = new Recovery(run, stage);
    recoveries.add(recovery);
    calls.add(
        new RetriedCall<>(
            run, mailbox, recovery, true, attempt, next -> next.ifPresent(Runnable::run)));
  }
}
