package dev.weir.engine.output;

import dev.weir.api.chain.Collector;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.source.Change;
import dev.weir.api.type.Type;
import dev.weir.engine.chain.Stage;
import java.util.List;

/**
 * Takes a change stream to one worker's sinks. Rows go through the chain and the routes as any
 * record does; truncates and deletes by key have no record, and go straight to the sinks.
 */
public final class ChangeRouter {
  private final Stage stage;
  private final List<ChangeOutput> outputs;
  private final List<String> tables;

  /** Refuses, before anything is written, sinks that cannot take these tables' changes. */
  ChangeRouter(Stage stage, List<ChangeOutput> outputs, List<String> tables) {
    this.stage = stage;
    this.outputs = outputs;
    this.tables = tables;
    outputs.forEach(output -> output.requireFit(tables));
    tables.forEach(this::requireSink);
  }

  /** Its rows would count as delivered, and a sink that is added for it would never get them. */
  private void requireSink(String table) {
    if (outputs.stream().noneMatch(output -> output.takes(table))) {
      throw Errors.CONFIGURATION_INVALID
          .because("the table goes to no sink")
          .with(ErrorField.RESOURCE, table)
          .with(
              ErrorField.REMEDY,
              "Add a sink with when: meta.table == '" + table + "', or take it out of tables.");
    }
  }

  /** Takes a change in hand, before its payload is decoded. */
  public void begin(Change change) {
    for (ChangeOutput output : outputs) {
      output.begin(change);
    }
  }

  /** Hands over the delete or truncate in hand. */
  public void remove() {
    boolean routed = false;
    for (ChangeOutput output : outputs) {
      routed |= output.remove();
    }
    if (routed) {
      stage.countPassed(1);
    } else {
      stage.countFiltered();
    }
  }

  /** The row in hand has gone wherever it belongs, so no other sink may keep an older version. */
  public void retractElsewhere() {
    for (ChangeOutput output : outputs) {
      output.retractUnlessGiven();
    }
  }

  /** Whether no sink would keep a trace of this change once its row is deleted or truncated. */
  public boolean isUndoneByRemoval(Change change) {
    return outputs.stream().allMatch(output -> output.isUndoneByRemoval(change));
  }

  Collector<Object> collector() {
    return new Router(stage, outputs.stream().<Router.Branch<?>>map(ChangeOutput::branch).toList());
  }

  /** With several, a step or a sink may be meant for another table than a schema's. */
  public boolean hasOneTable() {
    return tables.size() == 1;
  }

  /** As {@link Outputs#admit}, where there is one table. */
  boolean admit(Type.Struct rows, long seenAtNanos) {
    return outputs.stream().allMatch(output -> output.admit(tables.getFirst(), rows, seenAtNanos));
  }
}
