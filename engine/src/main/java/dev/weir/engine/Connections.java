package dev.weir.engine;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Payload;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.binding.Shape;
import dev.weir.engine.chain.OperatorClasses;
import dev.weir.engine.checkpoint.LimitWatches;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.errors.ErrorTable;
import dev.weir.engine.plan.Plan;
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
  private @Nullable SourceConnection source;

  Connections(RunContext run, Mailbox mailbox) {
    this.run = run;
    this.mailbox = mailbox;
    Plan<?, ?> plan = run.plan();
    connect("source", () -> resources.add(plan.source().connect(run)), this::sourceConnected);
    connectSink(Plan.ERRORS_STAGE, plan.errors().destination(), () -> ErrorTable.STRUCT);
    Sink fallback = plan.errors().fallback();
    if (fallback != null) {
      connectSink(Plan.FALLBACK_STAGE, fallback, () -> ErrorTable.STRUCT);
    }
    if (plan.rowTyping() == null) {
      plan.routes()
          .forEach(
              route ->
                  connectSink(route.name(), route.sink(), () -> Shape.of(route.type()).struct()));
    }
  }

  void step(long nowNanos) {
    calls.forEach(call -> call.step(nowNanos));
    deliveries.values().forEach(delivery -> delivery.step(nowNanos));
  }

  /** What workers need, once everything is connected. */
  @Nullable WorkerSetup workerSetup() {
    int errorSinks = run.plan().errors().fallback() == null ? 1 : 2;
    if (source == null || deliveries.size() < run.plan().routes().size() + errorSinks) {
      return null;
    }
    Map<String, SinkDelivery> byName = Map.copyOf(deliveries);
    return new WorkerSetup(
        run,
        source,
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

  void drain() {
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
    UnaryOperator<Type.Struct> typing = run.plan().rowTyping();
    if (typing != null) {
      connect(
          Plan.DECODE_STAGE,
          () -> typing.apply(inputStruct(connected)),
          struct ->
              run.plan()
                  .routes()
                  .forEach(route -> connectSink(route.name(), route.sink(), () -> struct)));
    }
  }

  /** The struct of the input, if it is known and there is only one. Blocks. */
  private Type.Struct inputStruct(SourceConnection connected) {
    try (FormatReader<?> reader =
        run.plan().input().decoding().format().open(connected.topics(), run)) {
      List<Type.Struct> structs =
          reader.expectedSchemas().stream()
              .map(schema -> Binder.rowType(schema.root()))
              .distinct()
              .toList();
      return structs.size() == 1
          ? structs.getFirst()
          : structs.isEmpty() ? peek(connected, reader) : Type.Struct.OPEN;
    }
  }

  private static Type.Struct peek(SourceConnection connected, FormatReader<?> reader) {
    try {
      Payload first = connected.peek();
      InputSchema<?> schema = first == null || first.value() == null ? null : reader.begin(first);
      return schema == null ? Type.Struct.OPEN : Binder.rowType(schema.root());
    } catch (WeirException e) {
      if (e.failureClass() == FailureClass.RECORD) {
        return Type.Struct.OPEN;
      }
      throw e;
    }
  }

  private void connectSink(String name, Sink sink, Supplier<Type.Struct> type) {
    connect(
        name,
        () -> SinkDelivery.connect(run, mailbox, resources, name, sink, type.get()),
        delivery -> deliveries.put(name, delivery));
  }

  private <T> void connect(String stage, Supplier<T> call, Consumer<T> onConnected) {
    Recovery recovery = new Recovery(run, stage);
    recoveries.add(recovery);
    calls.add(
        new RetriedCall<>(
            run, mailbox, recovery, true, call, result -> result.ifPresent(onConnected)));
  }
}
