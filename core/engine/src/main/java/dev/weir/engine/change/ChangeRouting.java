package dev.weir.engine.change;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Settings;
import dev.weir.api.chain.Collector;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.source.Change;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.fused.NotFusable;
import dev.weir.engine.chain.RunningChain;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.output.Outputs;
import dev.weir.engine.output.ProcessingContext;
import dev.weir.engine.output.Router;
import dev.weir.engine.output.SinkOutput;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.SinkRoute;
import dev.weir.engine.worker.Routing;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * The routing of a change stream. Rows go through the chain and the routes like any record. A
 * truncate, or a delete by key, has no record and goes straight to the sinks.
 */
public final class ChangeRouting implements Routing {
  private final ProcessingContext context;
  private final List<ChangeOutput> sinks = new ArrayList<>();
  private final List<String> tables;
  private final Router router;

  /** Fails, before anything is written, if the sinks cannot take the changes of these tables. */
  public ChangeRouting(Plan<?, ?> plan, List<String> tables, Outputs outputs) {
    this.context = outputs.context;
    this.tables = tables;
    for (SinkRoute<?> route : plan.routes()) {
      sinks.add(new ChangeOutput(route, plan.mode(), outputs.addSink(route, Row.class), context));
    }
    this.router =
        outputs.addRouter(sinks.stream().<Router.Branch<?>>map(ChangeOutput::branch).toList());
    sinks.forEach(sink -> sink.checkTables(tables));
    tables.forEach(this::requireSink);
  }

  /** The table's rows would count as delivered, so a sink that is added later would miss them. */
  private void requireSink(String table) {
    if (sinks.stream().noneMatch(sink -> sink.takes(table))) {
      throw Errors.CONFIGURATION_INVALID
          .because("the table goes to no sink")
          .with(ErrorField.RESOURCE, table)
          .with(
              ErrorField.REMEDY,
              "Add a sink with when: meta.table == '" + table + "', or take it out of tables.");
    }
  }

  @Override
  public Collector<Object> collector() {
    return router;
  }

  /** With several tables nothing is checked, as a step or a sink may be meant for another. */
  @Override
  public boolean checkFit(Supplier<Type.Struct> rows, long seenAtNanos) {
    if (tables.size() != 1) {
      return true;
    }
    Type.Struct struct = rows.get();
    return sinks.stream().allMatch(sink -> sink.checkFit(tables.getFirst(), struct, seenAtNanos));
  }

  /** Refuses stages that would lose a change, or let a later one overtake it. */
  @Override
  public SinkOutput<?> onlySink() {
    throw new NotFusable("it reads a change stream");
  }

  @Override
  public void checkChain(RunningChain<?> chain) {
    Settings.require(
        !chain.hasDedupe(),
        "dedupe",
        "would drop a row's later changes; a change stream needs none");
    Settings.require(
        !chain.mayHoldRecords(),
        "chain",
        "a stage cannot hold back the records of a change stream");
  }

  @Override
  public <I> Feed<I> feed(Feed<I> records, Stage decodeStage) {
    return (ticket, index, chain, nowNanos) -> {
      Payload payload = ticket.payload(index);
      if (payload.isSuperseded() && isUndoneByRemoval(requireNonNull(payload.change()))) {
        decodeStage.countFiltered();
        return true;
      }
      if (payload.defect() != null) {
        return records.push(ticket, index, chain, nowNanos);
      }
      Change change = requireNonNull(payload.change());
      for (ChangeOutput sink : sinks) {
        sink.begin(change);
      }
      context.moveTo(index);
      if (!change.operation().hasRow() && !isDeleteByOldRow(change, payload)) {
        decodeStage.countPassed(1);
        sendRemoval();
        return true;
      }
      boolean pushed = records.push(ticket, index, chain, nowNanos);
      // A row that has failed was not dropped on purpose, so its older version stays in the sinks.
      if (pushed && !context.hasFailedBeforeSinks()) {
        for (ChangeOutput sink : sinks) {
          sink.deleteUnlessWritten();
        }
      }
      return pushed;
    };
  }

  private void sendRemoval() {
    boolean routed = false;
    for (ChangeOutput sink : sinks) {
      routed |= sink.sendRemoval();
    }
    router.count(routed);
  }

  /** True if no sink would keep a trace of this change once its row is deleted or truncated. */
  private boolean isUndoneByRemoval(Change change) {
    return sinks.stream().allMatch(sink -> sink.isUndoneByRemoval(change));
  }

  /**
   * A delete in a table with no key carries the old row. That goes through the stages, since they
   * may have dropped the row, or masked one of its fields.
   */
  private static boolean isDeleteByOldRow(Change change, Payload payload) {
    return change.operation() == Change.Operation.DELETE
        && change.key().isEmpty()
        && payload.value() != null;
  }
}
