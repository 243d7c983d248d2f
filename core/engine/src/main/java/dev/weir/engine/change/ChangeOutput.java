package dev.weir.engine.change;

import static dev.weir.api.source.Change.Operation.DELETE;
import static dev.weir.api.source.Change.Operation.TRUNCATE;
import static dev.weir.api.source.Change.Operation.UPDATE;
import static java.util.Objects.requireNonNull;

import dev.weir.api.chain.ChangeCondition;
import dev.weir.api.chain.Collector;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.sink.Table;
import dev.weir.api.source.Change;
import dev.weir.api.source.Change.Operation;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.RecordRows;
import dev.weir.engine.delivery.CommandBlock;
import dev.weir.engine.output.ProcessingContext;
import dev.weir.engine.output.Router;
import dev.weir.engine.output.SinkOutput;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.SinkRoute;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One worker's output to one sink of a change stream. It decides which changes the sink takes, and
 * turns each into a row. A sink with a {@link ChangeLayout} applies changes; any other logs them.
 */
final class ChangeOutput {
  private final SinkRoute<?> route;
  private final ChangeCondition<?> condition;
  private final SinkOutput<Row> output;
  private final Collector<Row> sink;
  private final ProcessingContext context;
  private final @Nullable ChangeLayout layout;
  private final ChangeRows rows;
  private final ChangeKeyCheck keyCheck;
  private final Map<String, Set<Operation>> operationsByTable = new HashMap<>();
  private final Map<String, String> tablesByTarget = new HashMap<>();

  // The current change, the operations that the sink takes of its table, and whether its row has
  // reached this sink.
  private @Nullable Change change;
  private Set<Operation> operations = Set.of();
  private boolean written;

  ChangeOutput(SinkRoute<?> route, Mode mode, SinkOutput<Row> output, ProcessingContext context) {
    Table<?> table = output.delivery.table();
    this.route = route;
    this.condition = conditionOf(route, mode);
    this.output = output;
    this.sink = context.into(output);
    this.context = context;
    this.layout = table.changeLayout();
    this.rows = new ChangeRows(table);
    this.keyCheck = new ChangeKeyCheck(layout);
    boolean isSharded = output.delivery.shardCount() > 1;
    if (layout != null && isSharded && !keyCheck.determinesShard(table.shardKey())) {
      throw invalid(
          "a row's changes would go to different shards", "Shard by columns of the key alone.");
    }
  }

  /** By default a sink takes every change. A preview shows what the stages do, so only rows. */
  static ChangeCondition<?> conditionOf(SinkRoute<?> route, Mode mode) {
    return route.when() instanceof ChangeCondition<?> own
        ? own
        : (_, operation) -> mode != Mode.PREVIEW || operation.hasRow();
  }

  /** Fails if the sink takes none of these tables, which most likely means a misspelt name. */
  void checkTables(List<String> tables) {
    tables.forEach(this::operationsOf);
    if (!tables.isEmpty() && operationsByTable.values().stream().allMatch(Set::isEmpty)) {
      throw invalid(
          "no change can meet the sink's conditions",
          "meta.table is one of: " + String.join(", ", tables) + ".");
    }
  }

  /** As {@link SinkOutput#checkFit}, if the sink applies this table's changes. */
  boolean checkFit(String table, Type.Struct struct, long seenAtNanos) {
    return layout == null || !takes(table) || output.checkFit(struct, seenAtNanos);
  }

  boolean takes(String table) {
    return !operationsOf(table).isEmpty();
  }

  boolean isUndoneByRemoval(Change undone) {
    Set<Operation> taken = operationsOf(undone.table());
    return !taken.contains(undone.operation())
        || (layout != null && taken.contains(DELETE) && taken.contains(TRUNCATE));
  }

  void begin(Change next) {
    change = next;
    operations = operationsOf(next.table());
    written = false;
  }

  /** Sends the current delete or truncate. Returns false if the sink does not take it. */
  boolean sendRemoval() {
    if (!takesChange()) {
      return false;
    }
    if (layout != null && change().operation() == TRUNCATE) {
      String target = layout.targetOf(change().table());
      output.broadcast(
          new CommandBlock((replica, token) -> replica.truncate(target, token)), context.record());
    } else {
      write(null);
    }
    return true;
  }

  /** If an updated row no longer reaches this sink, the sink's older version of it is deleted. */
  void deleteUnlessWritten() {
    boolean updated = change().operation() == UPDATE && takesChange();
    if (updated && !written && layout != null && operations.contains(DELETE)) {
      write(null);
    }
  }

  Router.Branch<?> branch() {
    return branch(route);
  }

  private <T> Router.Branch<T> branch(SinkRoute<T> typed) {
    Predicate<? super T> own = typed.when();
    Predicate<T> when = record -> takesChange() && (own == null || own.test(record));
    return new Router.Branch<>(
        new SinkRoute<>(typed.name(), when, typed.sink(), typed.type(), typed.policy()),
        this::collect);
  }

  private void collect(Object record) {
    if (written && layout != null) {
      throw output.stage.abort(
          invalid(
              "the steps have made several rows of one, and they share its key",
              "Keep one row for each, or write to a sink that logs changes."));
    }
    written = true;
    write(record);
  }

  /** Writes the current change with this record or, for null, as a removal. */
  private void write(@Nullable Object record) {
    Change current = change();
    Row marked;
    try {
      Row key = condition.keyOf(current.key());
      Row row = record == null || record instanceof Row ? (Row) record : RecordRows.of(record);
      if (layout != null || operations.contains(DELETE)) {
        keyCheck.check(current, key, row);
      }
      marked = row == null ? rows.removal(current, key) : rows.of(current, key, row);
    } catch (WeirException e) {
      output.reject(0, context.record(), record == null ? current.key() : record, e);
      return;
    } catch (Throwable e) {
      throw output.stage.bug(e);
    }
    sink.collect(marked);
  }

  /** The operations that the sink takes of a table. The first call for each table may refuse it. */
  private Set<Operation> operationsOf(String table) {
    return operationsByTable.computeIfAbsent(table, this::addTable);
  }

  private Set<Operation> addTable(String table) {
    Set<Operation> taken = EnumSet.allOf(Operation.class);
    taken.removeIf(operation -> !condition.mayTake(table, operation));
    boolean onlyAdds =
        !taken.contains(UPDATE) && !taken.contains(DELETE) && !taken.contains(TRUNCATE);
    if (!onlyAdds && layout == null && !rows.hasOperationField()) {
      throw invalid(
          "the table can neither apply nor log updates and deletes",
          "Give the sink a key (in ClickHouse, use ReplacingMergeTree(version, is_deleted)); or add"
              + " a text column change_operation; or filter: meta.operation in ['snapshot',"
              + " 'insert'].");
    }
    if (layout != null && !taken.isEmpty()) {
      String other = tablesByTarget.putIfAbsent(layout.targetOf(table), table);
      if (other != null) {
        throw invalid(
            "the changes of " + other + " and " + table + " would undo each other in one table",
            "Give each its own, as with when: meta.table == '" + table + "'.");
      }
    }
    return taken;
  }

  private boolean takesChange() {
    return operations.contains(change().operation());
  }

  private Change change() {
    return requireNonNull(change);
  }

  private WeirException invalid(String reason, String remedy) {
    return Errors.CONFIGURATION_INVALID
        .because(reason)
        .with(ErrorField.SINK, route.name())
        .with(ErrorField.REMEDY, remedy);
  }
}
