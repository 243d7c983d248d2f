package dev.weir.engine.output;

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
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Route;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One worker's side of a sink of a change stream: which changes it takes, and as what. */
final class ChangeOutput {
  private final Route<?> route;
  private final ChangeCondition<?> condition;
  private final SinkOutput<Row> output;
  private final Collector<Row> sink;
  private final Cursor cursor;
  private final @Nullable ChangeLayout layout;
  private final ChangeRows rows;
  private final KeyGuard keyGuard;
  private final Map<String, Set<Operation>> operationsByTable = new HashMap<>();
  private final Map<String, String> tablesByTarget = new HashMap<>();
  private @Nullable Change change;
  private Set<Operation> operations = Set.of();
  private boolean given;

  ChangeOutput(
      Route<?> route, Mode mode, SinkOutput<Row> output, SinkDelivery delivery, Cursor cursor) {
    Table<?> table = delivery.table();
    this.route = route;
    this.condition = conditionOf(route, mode);
    this.output = output;
    this.sink = cursor.into(output);
    this.cursor = cursor;
    this.layout = table.changeLayout();
    this.rows = new ChangeRows(table);
    this.keyGuard = new KeyGuard(layout);
    if (layout != null && delivery.shardCount() > 1 && !keyGuard.decides(table.shardKey())) {
      throw refusal(
          "a row's changes would go to different shards", "Shard by columns of the key alone.");
    }
  }

  /** A condition that no table can meet has most likely misspelt a name. */
  void requireFit(List<String> tables) {
    tables.forEach(this::operationsOf);
    if (!tables.isEmpty() && operationsByTable.values().stream().allMatch(Set::isEmpty)) {
      throw refusal(
          "no change can meet the sink's conditions",
          "meta.table is one of: " + String.join(", ", tables) + ".");
    }
  }

  boolean takes(String table) {
    return !operationsOf(table).isEmpty();
  }

  /** What the sink takes of a table. The first call for each refuses what could never be right. */
  private Set<Operation> operationsOf(String table) {
    return operationsByTable.computeIfAbsent(table, this::accept);
  }

  void begin(Change next) {
    change = next;
    operations = operationsOf(next.table());
    given = false;
  }

  Router.Branch<?> branch() {
    return branch(route);
  }

  boolean admit(String table, Type.Struct struct, long seenAtNanos) {
    return layout == null || !takes(table) || output.admit(struct, seenAtNanos);
  }

  /** Returns whether the sink takes the delete or truncate in hand. */
  boolean remove() {
    if (!takesChange()) {
      return false;
    }
    if (layout != null && change().operation() == TRUNCATE) {
      output.truncate(layout.targetOf(change().table()), cursor.origin());
    } else {
      write(null);
    }
    return true;
  }

  boolean isUndoneByRemoval(Change undone) {
    Set<Operation> taken = operationsOf(undone.table());
    return !taken.contains(undone.operation())
        || (layout != null && taken.contains(DELETE) && taken.contains(TRUNCATE));
  }

  /** An updated row that no longer reaches the sink has, for that sink, been deleted. */
  void retractUnlessGiven() {
    boolean updated = change().operation() == UPDATE && takesChange();
    if (updated && !given && layout != null && operations.contains(DELETE)) {
      write(null);
    }
  }

  /** A preview shows what the stages do, and they see rows alone. */
  static ChangeCondition<?> conditionOf(Route<?> route, Mode mode) {
    return route.when() instanceof ChangeCondition<?> own
        ? own
        : (_, operation) -> mode != Mode.PREVIEW || operation.hasRow();
  }

  private <T> Router.Branch<T> branch(Route<T> typed) {
    Predicate<? super T> own = typed.when();
    Predicate<T> when = record -> takesChange() && (own == null || own.test(record));
    return new Router.Branch<>(
        new Route<>(typed.name(), when, typed.sink(), typed.type(), typed.policy()), this::give);
  }

  private void give(Object record) {
    if (given && layout != null) {
      throw output
          .stage()
          .halt(
              refusal(
                  "the steps have made several rows of one, and they share its key",
                  "Keep one row for each, or write to a sink that logs changes."));
    }
    given = true;
    write(record);
  }

  /** Writes the change in hand with this record, or else as a removal. */
  private void write(@Nullable Object record) {
    Change current = change();
    Row marked;
    try {
      Row key = condition.keyOf(current.key());
      Row row = record == null || record instanceof Row ? (Row) record : RecordRows.of(record);
      if (layout != null || operations.contains(DELETE)) {
        keyGuard.check(current, key, row);
      }
      marked = row == null ? rows.removal(current, key) : rows.of(current, key, row);
    } catch (WeirException e) {
      output.reject(cursor.origin(), record == null ? current.key() : record, e);
      return;
    } catch (Throwable e) {
      throw output.stage().bug(e);
    }
    sink.collect(marked);
  }

  private Set<Operation> accept(String table) {
    Set<Operation> taken = EnumSet.allOf(Operation.class);
    taken.removeIf(operation -> !condition.mayTake(table, operation));
    boolean onlyAdds =
        !taken.contains(UPDATE) && !taken.contains(DELETE) && !taken.contains(TRUNCATE);
    if (!onlyAdds && layout == null && !rows.namesOperation()) {
      throw refusal(
          "the table can neither apply nor log updates and deletes",
          "Give the sink a key (in ClickHouse, use ReplacingMergeTree(version, is_deleted)); or add"
              + " a text column change_operation; or filter: meta.operation in ['snapshot',"
              + " 'insert'].");
    }
    if (layout != null && !taken.isEmpty()) {
      String rival = tablesByTarget.putIfAbsent(layout.targetOf(table), table);
      if (rival != null) {
        throw refusal(
            "the changes of " + rival + " and " + table + " would undo each other in one table",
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

  private WeirException refusal(String reason, String remedy) {
    return Errors.CONFIGURATION_INVALID
        .because(reason)
        .with(ErrorField.SINK, route.name())
        .with(ErrorField.REMEDY, remedy);
  }
}
