package dev.weir.engine;

import dev.weir.api.Metrics;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.source.Replies;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.engine.change.ChangeRouting;
import dev.weir.engine.change.ChangeSchemaCheck;
import dev.weir.engine.delivery.ConnectedSink;
import dev.weir.engine.errors.ErrorTable;
import dev.weir.engine.output.Outputs;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.ReplaySource;
import dev.weir.engine.plan.Route;
import dev.weir.engine.replay.ReplayMode;
import dev.weir.engine.request.RequestMode;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.worker.InputMode;
import dev.weir.engine.worker.RecordRouting;
import dev.weir.engine.worker.Routing;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Chooses the modes of a run from its source, and plugs them into the engine's edges. */
final class Wiring {
  private final RunContext run;
  private final Plan<?, ?> plan;
  private final InputMode mode;
  private final boolean isChangeStream;

  /**
   * A sink to connect, what it is told, and the check of its table that follows.
   *
   * @param context may bind a record class, so it is called on an I/O thread
   */
  record SinkSetup(
      String name, Sink sink, Supplier<SinkContext> context, Consumer<Table<?>> tableCheck) {}

  Wiring(RunContext run) {
    this.run = run;
    this.plan = run.plan();
    this.isChangeStream = plan.source().isChangeStream();
    if (plan.source() instanceof ReplaySource replay) {
      mode = new ReplayMode(replay);
    } else {
      mode = plan.source().replies() == Replies.NONE ? InputMode.STREAM : new RequestMode(plan);
    }
  }

  InputMode mode() {
    return mode;
  }

  Routing routing(SourceConnection source, Outputs outputs) {
    return isChangeStream
        ? new ChangeRouting(plan, source.tables(), outputs)
        : new RecordRouting(plan, outputs);
  }

  SinkSetup errorSinkSetup(String name, Sink sink) {
    return new SinkSetup(name, sink, () -> contextOf(ErrorTable.STRUCT, false), _ -> {});
  }

  /**
   * @param rows gives the struct of the chain's output
   * @param source null if it has not connected yet, or has failed in a check
   */
  SinkSetup sinkSetup(
      Route<?> route, Supplier<Type.Struct> rows, @Nullable SourceConnection source) {
    if (isChangeStream) {
      ChangeSchemaCheck schemas =
          new ChangeSchemaCheck(plan, route, source == null ? List.of() : source.tableSchemas());
      return new SinkSetup(
          route.name(),
          route.sink(),
          () -> contextOf(schemas.recordType(rows), true),
          schemas::check);
    }
    // A worker checks the fit too, but stops at the first sink that fails. A check reports all.
    boolean checksFit = plan.mode() == Mode.CHECK && route.when() == null;
    return new SinkSetup(
        route.name(),
        route.sink(),
        () -> contextOf(rows.get(), false),
        checksFit ? table -> Binder.checkFit(rows.get(), table) : _ -> {});
  }

  ConnectedSink connected(SinkSetup setup, SinkConnection<Block> connection) {
    Batching batching = plan.tuning().batching().getOrDefault(setup.name, setup.sink.batching());
    // Changes must arrive in order, however many writes the sink could take at once.
    int writesPerShard = isChangeStream ? 1 : connection.writesInFlight();
    return new ConnectedSink(
        setup.name, setup.sink, connection, mode.batching(batching), writesPerShard);
  }

  private SinkContext contextOf(Type.Struct recordType, boolean takesChanges) {
    return new RunSinkContext(
        plan.name(),
        plan.stateDirectory(),
        run.metrics(),
        plan.source().description(),
        recordType,
        recordType.open() && plan.input().decoding().format().isSchemaless(),
        plan.mode().leavesSinksAlone(),
        takesChanges);
  }

  private record RunSinkContext(
      String pipeline,
      Path stateDirectory,
      Metrics metrics,
      String sourceDescription,
      Type.Struct recordType,
      boolean isSchemaless,
      boolean isCheck,
      boolean isChangeStream)
      implements SinkContext {
    @Override
    public boolean isErrorDestination() {
      return recordType.equals(ErrorTable.STRUCT);
    }
  }
}
