package dev.weir.engine.output;

import dev.weir.api.chain.ChangeCondition;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorField.Visibility;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.sink.Table;
import dev.weir.api.source.Change.Operation;
import dev.weir.api.source.TableSchema;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.Route;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** What is known at start of the tables whose changes one sink takes, and whether they fit it. */
public final class ChangeFit {
  private final ChangeCondition<?> condition;
  private final List<Taken> taken = new ArrayList<>();

  /** {@code rows} is what the steps make of the table's. */
  private record Taken(TableSchema schema, Type.Struct rows) {}

  public ChangeFit(Plan<?, ?> plan, Route<?> route, List<TableSchema> schemas) {
    UnaryOperator<Type.Struct> typing = plan.rowTyping();
    this.condition = ChangeOutput.conditionOf(route, plan.mode());
    for (TableSchema schema : schemas) {
      if (typing != null && takesRowsOf(schema)) {
        Type.Struct rows = outputOf(typing, schema.rows());
        taken.add(new Taken(schema, schemas.size() == 1 ? rows : certainPartOf(rows)));
      }
    }
  }

  /** The struct of the sink's rows, if they all come from one table. */
  public Optional<Type.Struct> rows() {
    return taken.size() == 1 ? Optional.of(taken.getFirst().rows) : Optional.empty();
  }

  /** Refuses a sink that lacks the columns or the key of one of the tables. */
  public void require(Table<?> sink) {
    ChangeLayout layout = sink.changeLayout();
    // The router has a better reason to refuse two tables in one.
    if (taken.size() > 1 && layout instanceof ChangeLayout.ByColumns) {
      return;
    }
    for (Taken table : taken) {
      List<String> key = table.schema.key();
      try {
        Binder.checkFit(layout == null ? ChangeRows.logOf(table.rows, sink) : table.rows, sink);
        if (!key.isEmpty()) {
          Row blank = Row.wrap(FieldNames.of(key), new Object[key.size()]);
          new KeyGuard(layout).requireFit(table.schema.table(), condition.keyOf(blank));
        }
      } catch (WeirException misfit) {
        throw withNameShown(misfit).with(ErrorField.RESOURCE, table.schema.table());
      }
    }
  }

  /** Binding withholds a field's name where it may be a record's value. A column's name is not. */
  private static WeirException withNameShown(WeirException misfit) {
    String field = misfit.field(ErrorField.FIELD);
    if (field == null || field.equals(misfit.field(ErrorField.FIELD, Visibility.PUBLIC))) {
      return misfit;
    }
    return Errors.SCHEMA_MISMATCH
        .because("the sink lacks most of the source table's columns")
        .with(ErrorField.FIELD, field)
        .with(
            ErrorField.REMEDY,
            "Check the sink's table and its when. Add the columns, or drop the fields in a step,"
                + " or set ignore_unknown_fields.");
  }

  private boolean takesRowsOf(TableSchema schema) {
    return Arrays.stream(Operation.values())
        .anyMatch(operation -> operation.hasRow() && condition.mayTake(schema.table(), operation));
  }

  /** A step may be meant for another table. It then finds its field absent from this one. */
  private static Type.Struct outputOf(UnaryOperator<Type.Struct> typing, Type.Struct input) {
    try {
      return typing.apply(input);
    } catch (WeirException _) {
      return input.open()
          ? Type.Struct.OPEN
          : outputOf(typing, new Type.Struct(input.fields(), true));
    }
  }

  /** A field that may be absent may be another table's, so it needs no column. */
  private static Type.Struct certainPartOf(Type.Struct rows) {
    List<Field> certain = rows.fields().stream().filter(field -> !field.optional()).toList();
    return new Type.Struct(certain, rows.open() || certain.size() < rows.fields().size());
  }
}
