package dev.weir.engine.change;

import dev.weir.api.Settings;
import dev.weir.api.chain.Collector;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.source.Change;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.engine.chain.RunningChain;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.output.Outputs;
import dev.weir.engine.output.ProcessingContext;
import dev.weir.engine.output.Router;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.Route;
import dev.weir.engine.worker.Feed;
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
    this.context = outputs.context();
    this.tables = tables;
    for (Route<?> route : plan.routes()) {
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

  /**
   * With several tables nothing is checked, since a step or a sink may be meant for another one.
   */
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
  public void checkChain(RunningChain<?> chain) {
    Settings.require(
        !chain.hasDedupe(),
        "dedupe",
        "would drop a row's later changes; a change stream needs none");
    Settings.require(
        !chain.holdsRecords(), "chain", "a stage cannot hold back the records of a change stream");
  }

  @Override
  public <I> Feed<I> feed(Feed<I> records, Stage decoder) {
    return new ChangeFeed<>(records, decoder, this, context);
  }

  /** Makes a change the current one, before its payload is decoded. */
  void begin(Change change) {
    for (ChangeOutput sink : sinks) {
      sink.begin(change);
    }
  }

  /** Sends the current change, which is a delete or a truncate. */
  void sendRemoval() {
    boolean routed = false;
    for (ChangeOutput sink : sinks) {
      routed |= sink.sendRemoval();
    }
    router.count(routed);
  }

  /** The current row has gone to its sinks, so no other sink may keep an older version of it. */
  void deleteFromOtherSinks() {
    for (ChangeOutput sink : sinks) {
      sink.deleteUnlessWritten();
    }
  }

  /** True if no sink would keep a trace of this change once its row is deleted or truncated. */
  boolean isUndoneByRemoval(Change change) {
    return sinks.stream().allMatch(sink -> sink.isUndoneByRemoval(change));
  }
}
