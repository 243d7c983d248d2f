package dev.weir.jdbc;

import static java.util.stream.Collectors.joining;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.sink.RowBlock;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.jdbc.client.Queries;
import dev.weir.toolkit.sink.DeletesFirst;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Applies a change stream to a table that has a key. */
record ChangeApplier(List<String> key) {

  /** The columns as changes fill them. Only the key is required, since a delete has no more. */
  Type.Struct struct(TargetTable table, Type.Struct records) {
    Type.Struct columns = table.struct();
    FieldNames given = FieldNames.of(records.fields().stream().map(Field::name).toList());
    List<Field> fields = new ArrayList<>();
    for (Field column : columns.fields()) {
      if (!column.optional() && !records.open() && given.boundTo(column.name()) < 0) {
        throw Errors.SCHEMA_MISMATCH
            .because("the column needs a value")
            .with(ErrorField.FIELD, column.name());
      }
      fields.add(table.key().contains(column.name()) ? column : column.orAbsent());
    }
    fields.add(Field.of(ChangeLayout.DELETED, Type.BOOL).orAbsent());
    return new Type.Struct(fields, columns.open());
  }

  /** Returns the rows that are rejected, by their index. */
  Map<Integer, WeirException> apply(
      List<Row> rows, TargetTable table, @Nullable WeirException firstFailure) throws SQLException {
    DeletesFirst order = DeletesFirst.of(rows, row -> TargetTable.valuesOf(key, row));
    Map<Integer, WeirException> rejected = new HashMap<>();
    if (table.layout().exists() && !order.deletes().isEmpty()) {
      // If the batch also has upserts, a delete may fail only because it was moved ahead of one.
      // Such a batch is halved instead.
      if (firstFailure != null && order.deletes().size() == rows.size()) {
        for (int index : order.deletes()) {
          WeirException rejection =
              Transactions.inSavepoint(table, () -> delete(rows, List.of(index), table, rejected));
          if (rejection != null) {
            rejected.put(index, rejection);
          }
        }
      } else {
        delete(rows, order.deletes(), table, rejected);
      }
    }
    if (!order.upserts().isEmpty()) {
      RowBlock block = new RowBlock(order.upserts().stream().map(rows::get).toList(), 0);
      InsertBatch upserts = new InsertBatch(block, table, firstFailure);
      table.dialect().insert(table, upserts);
      upserts.rejected().forEach((place, cause) -> rejected.put(order.upserts().get(place), cause));
    }
    return rejected;
  }

  private static void delete(
      List<Row> rows,
      List<Integer> indexes,
      TargetTable table,
      Map<Integer, WeirException> rejected)
      throws SQLException {
    String sql =
        table.key().stream()
            .map(column -> Queries.quote(column) + " = ?")
            .collect(joining(" AND ", "DELETE FROM " + table.sql() + " WHERE ", ""));
    try (PreparedStatement delete = table.connection().prepareStatement(sql)) {
      for (int index : indexes) {
        try {
          table.dialect().bind(delete, table.keyParameters(rows.get(index)));
          delete.addBatch();
        } catch (WeirException failure) {
          rejected.put(index, InsertBatch.requireRecordError(failure));
        }
      }
      delete.executeBatch();
    }
  }
}
