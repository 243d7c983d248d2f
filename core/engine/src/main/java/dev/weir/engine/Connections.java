package dev.weir.engine;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.type.Type;
import dev.weir.binding.Shape;
import dev.weir.engine.chain.OperatorClasses;
import dev.weir.engine.checkpoint.RunErrorCounts;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.SinkRoute;
import dev.weir.engine.retry.Recovery;
import dev.weir.engine.retry.RetriedCall;
import dev.weir.engine.run.Resources;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Mailbox;
import dev.weir.engine.worker.WorkerSetup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Connects a run's source and sinks in parallel, with retries, and closes them at its end. */
final class Connections {
  private final RunContext run;
  private final Mailbox mailbox;
  private final Wiring wiring;
  private final Resources resources = new Resources();
  private final List<RetriedCall<?>> calls = new ArrayList<>();
  private final List<Recovery> recoveries = new ArrayList<>();
  private final Map<String, SinkDelivery> deliveries = new LinkedHashMap<>();

  /** What has failed in {@link Mode#CHECK}, in the order in which the calls were started. */
  private final NavigableMap<Integer, WeirException> checkFailures = new TreeMap<>();

  private @Nullable InputFormat format;
  private @Nullable SourceConnection source;
  private boolean sourceKnowsOfOutage;

  Connections(RunContext run, Mailbox mailbox) {
    this.run = run;
    this.mailbox = mailbox;
    this.wiring = new Wiring(run, mailbox, resources);
    Plan<?, ?> plan = run.plan();
    connect(
        "source",
        () -> resources.add(plan.source().connect(run)),
        this::sourceConnected,
        this::checkSinksWithoutSchema);
    Sink destination = plan.errors().destination();
    connectSink(Plan.ERRORS_STAGE, () -> wiring.openErrorSink(Plan.ERRORS_STAGE, destination));
    Sink fallback = plan.errors().fallback();
    if (fallback != null) {
      connectSink(Plan.FALLBACK_STAGE, () -> wiring.openErrorSink(Plan.FALLBACK_STAGE, fallback));
    }
    if (plan.rowTyping() == null) {
      plan.routes().forEach(route -> connectRoute(route, () -> Shape.of(route.type()).struct()));
    }
  }

  void step(long nowNanos) {
    calls.forEach(call -> call.step(nowNanos));
    deliveries.values().forEach(delivery -> delivery.step(nowNanos));
    if (!checkFailures.isEmpty() && calls.stream().allMatch(RetriedCall::hasEnded)) {
      run.supervisor().fail(takeCheckFailures());
    }
  }

  /** The first failure, which carries the others as suppressed exceptions. */
  private WeirException takeCheckFailures() {
    WeirException first = checkFailures.pollFirstEntry().getValue();
    // Two sinks may throw one instance, which cannot suppress itself.
    checkFailures.values().removeIf(first::equals);
    for (WeirException other : checkFailures.values()) {
      first.addSuppressed(other);
      Arrays.stream(other.getSuppressed()).forEach(first::addSuppressed);
    }
    checkFailures.clear();
    return first;
  }

  /** What the workers need, or null until everything is connected. */
  @Nullable WorkerSetup workerSetup() {
    SourceConnection connected = source;
    int errorSinks = run.plan().errors().fallback() == null ? 1 : 2;
    if (connected == null
        || format == null
        || deliveries.size() < run.plan().routes().size() + errorSinks) {
      return null;
    }
    Map<String, SinkDelivery> byName = Map.copyOf(deliveries);
    return new WorkerSetup(
        run,
        wiring.mode,
        connected,
        format::open,
        name -> requireNonNull(byName.get(name)),
        outputs -> wiring.routing(connected, outputs),
        new OperatorClasses(),
        new RunErrorCounts(run.plan().errors().limit()));
  }

  /** Why the source or a sink cannot be reached, or null. */
  @Nullable WeirException outage() {
    return Stream.concat(
            recoveries.stream().map(Recovery::cause),
            deliveries.values().stream().map(SinkDelivery::outage))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  boolean isRetrying() {
    return deliveries.values().stream().anyMatch(SinkDelivery::isRetrying);
  }

  /** Tells the source when an outage of the run begins and, with null, when it ends. */
  void reportOutageToSource(@Nullable WeirException outage) {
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

  /** Sinks of rows connect only once the rows' struct is known, as they may make a table of it. */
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
          this::checkSinksWithoutSchema);
    }
  }

  private void checkSinksWithoutSchema() {
    if (run.plan().rowTyping() != null) {
      connectRoutes(Type.Struct.OPEN);
    }
  }

  private void connectRoutes(Type.Struct rows) {
    run.plan().routes().forEach(route -> connectRoute(route, () -> rows));
  }

  private void connectRoute(SinkRoute<?> route, Supplier<Type.Struct> rows) {
    connectSink(route.name(), wiring.sinkOpener(route, rows, source));
  }

  private void connectSink(String name, Supplier<SinkDelivery> call) {
    connect(name, call, delivery -> deliveries.put(name, delivery), () -> {});
  }

  /**
   * Makes a call on an I/O thread until it succeeds. In {@link Mode#CHECK} a failure is collected
   * instead, and {@code onCheckFailure} starts whatever can be checked without the call's result.
   */
  private <T> void connect(
      String stage, Supplier<T> call, Consumer<T> onConnected, Runnable onCheckFailure) {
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
              checkFailures.put(index, failure);
              onCheckFailure.run();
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
