package dev.weir.engine.change;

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
import dev.weir.engine.plan.SinkRoute;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Checks at start that the source tables whose changes one sink takes fit that sink. */
public final class ChangeSchemaCheck {
  private final SinkRoute<?> route;
  private final ChangeCondition<?> condition;
  private final List<SourceTable> tables = new ArrayList<>();

  /** {@code rows} is the struct that the steps make of the table's rows. */
  private record SourceTable(TableSchema schema, Type.Struct rows) {}

  public ChangeSchemaCheck(Plan<?, ?> plan, SinkRoute<?> route, List<TableSchema> schemas) {
    UnaryOperator<Type.Struct> typing = plan.rowTyping();
    this.route = route;
    this.condition = ChangeOutput.conditionOf(route, plan.mode());
    for (TableSchema schema : schemas) {
      if (typing != null && takesRowsOf(schema)) {
        Type.Struct rows = outputOf(typing, schema.rows());
        tables.add(new SourceTable(schema, schemas.size() == 1 ? rows : requiredFieldsOf(rows)));
      }
    }
  }

  /**
   * The type of the records that the sink is given.
   *
   * @param chainOutput is used unless the sink takes the rows of exactly one known table
   */
  public Type.Struct recordType(Supplier<Type.Struct> chainOutput) {
    Type.Struct rows = tables.size() == 1 ? tables.getFirst().rows : chainOutput.get();
    return route.sink().appliesChanges() ? rows : ChangeRows.logOf(rows);
  }

  /** Fails if the sink lacks the columns or the key of one of the tables. */
  public void check(Table<?> sink) {
    ChangeLayout layout = sink.changeLayout();
    // ChangeOutput refuses two source tables for one sink table, with a clearer message.
    if (tables.size() > 1 && layout instanceof ChangeLayout.ByColumns) {
      return;
    }
    for (SourceTable table : tables) {
      List<String> key = table.schema.key();
      try {
        Binder.checkFit(layout == null ? ChangeRows.logOf(table.rows, sink) : table.rows, sink);
        if (!key.isEmpty()) {
          Row blank = Row.wrap(FieldNames.of(key), new Object[key.size()]);
          var _ =
              new ChangeKeyCheck(layout).checkColumns(table.schema.table(), condition.keyOf(blank));
        }
      } catch (WeirException mismatch) {
        throw withNameShown(mismatch).with(ErrorField.RESOURCE, table.schema.table());
      }
    }
  }

  /** Binding hides a field's name if it may be data. Here it is a column's name, so it is shown. */
  private static WeirException withNameShown(WeirException mismatch) {
    String field = mismatch.field(ErrorField.FIELD);
    if (field == null || field.equals(mismatch.field(ErrorField.FIELD, Visibility.PUBLIC))) {
      return mismatch;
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

  /** A step may be meant for another table. If it refuses this one, its field counts as absent. */
  private static Type.Struct outputOf(UnaryOperator<Type.Struct> typing, Type.Struct input) {
    try {
      return typing.apply(input);
    } catch (WeirException _) {
      return input.open()
          ? Type.Struct.OPEN
          : outputOf(typing, new Type.Struct(input.fields(), true));
    }
  }

  /** Leaves out the optional fields: they may be another table's, so they need no column. */
  private static Type.Struct requiredFieldsOf(Type.Struct rows) {
    List<Field> required = rows.fields().stream().filter(field -> !field.optional()).toList();
    return new Type.Struct(required, rows.open() || required.size() < rows.fields().size());
  }
}
