package dev.weir.engine;

import dev.weir.api.Metrics;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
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
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.errors.ErrorTable;
import dev.weir.engine.output.Outputs;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.SinkRoute;
import dev.weir.engine.replay.ReplayMode;
import dev.weir.engine.replay.ReplaySource;
import dev.weir.engine.request.RequestMode;
import dev.weir.engine.run.Resources;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Mailbox;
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
  final InputMode mode;

  private final RunContext run;
  private final Plan<?, ?> plan;
  private final Mailbox mailbox;
  private final Resources resources;
  private final boolean isChangeStream;

  Wiring(RunContext run, Mailbox mailbox, Resources resources) {
    this.run = run;
    this.mailbox = mailbox;
    this.resources = resources;
    this.plan = run.plan();
    this.isChangeStream = plan.source().isChangeStream();
    if (plan.source() instanceof ReplaySource replay) {
      mode = new ReplayMode(replay);
    } else {
      mode = plan.source().replies() == Replies.NONE ? InputMode.STREAM : new RequestMode(plan);
    }
  }

  Routing routing(SourceConnection source, Outputs outputs) {
    return isChangeStream
        ? new ChangeRouting(plan, source.tables(), outputs)
        : new RecordRouting(plan, outputs);
  }

  SinkDelivery openErrorSink(String name, Sink sink) {
    return open(name, sink, contextOf(ErrorTable.STRUCT, false), _ -> {});
  }

  /**
   * Returns the blocking call that connects a route's sink.
   *
   * @param rows gives the struct of the chain's output, for which it may bind a record class
   * @param source null if it has not connected yet, or has failed in a check
   */
  Supplier<SinkDelivery> sinkOpener(
      SinkRoute<?> route, Supplier<Type.Struct> rows, @Nullable SourceConnection source) {
    if (isChangeStream) {
      ChangeSchemaCheck schemas =
          new ChangeSchemaCheck(plan, route, source == null ? List.of() : source.tableSchemas());
      return () ->
          open(
              route.name(),
              route.sink(),
              contextOf(schemas.recordType(rows), true),
              schemas::check);
    }
    // A worker checks the fit too, but stops at the first sink that fails. A check reports all.
    boolean checksFit = plan.mode() == Mode.CHECK && route.when() == null;
    Consumer<Table<?>> check = checksFit ? table -> Binder.checkFit(rows.get(), table) : _ -> {};
    return () -> open(route.name(), route.sink(), contextOf(rows.get(), false), check);
  }

  /** Connects to a sink, and describes and checks its table. Blocks. */
  @SuppressWarnings("unchecked") // A sink is only given blocks that its own table has built.
  private SinkDelivery open(String name, Sink sink, SinkContext context, Consumer<Table<?>> check) {
    SinkConnection<Block> connection = null;
    try {
      connection = (SinkConnection<Block>) sink.connect(context);
      connection = mode.connection(name, connection);
      Batching batching =
          mode.batching(plan.tuning().batching().getOrDefault(name, sink.batching()));
      // Changes must arrive in order, however many writes the sink could take at once.
      int writesPerShard = isChangeStream ? 1 : connection.writesInFlight();
      SinkDelivery delivery =
          new SinkDelivery(
              run, mailbox, new ConnectedSink(name, sink, connection, batching, writesPerShard));
      check.accept(delivery.table());
      resources.add(connection);
      return delivery;
    } catch (Throwable e) {
      if (connection != null) {
        Resources.close(connection);
      }
      throw Errors.INTERNAL_FAILURE.wrap(e).with(ErrorField.SINK, name);
    }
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
