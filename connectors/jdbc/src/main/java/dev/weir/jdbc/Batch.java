package dev.weir.jdbc;

import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/** The rows of one transaction, in runs that have the same fields, and those rejected so far. */
final class Batch {
  private final List<Row> rows;
  private final IntConsumer onSuspect;
  private final List<Run> runs = new ArrayList<>();
  private final Map<Integer, WeirException> rejected = new HashMap<>();

  /** The rows from {@code start} to before {@code end}, with the column of each of their fields. */
  record Run(int start, int end, FieldNames names, List<Column> columns) {}

  /** Finds or adds all columns now, so that the table does not change once rows are moving. */
  Batch(List<Row> rows, TargetTable table, IntConsumer onSuspect) throws SQLException {
    this.rows = rows;
    this.onSuspect = onSuspect;
    Map<FieldNames, List<Column>> found = new HashMap<>();
    int start = 0;
    while (start < rows.size()) {
      FieldNames names = rows.get(start).names();
      try {
        List<Column> columns = found.get(names);
        if (columns == null) {
          columns = table.columnsFor(names);
          found.put(names, columns);
        }
        runs.add(new Run(start, endOfRun(start, names), names, columns));
        start = runs.getLast().end();
      } catch (WeirException failure) {
        reject(start++, failure);
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // Rows with the same fields share their names as a rule.
  private int endOfRun(int start, FieldNames names) {
    int end = start + 1;
    while (end < rows.size()
        && (rows.get(end).names() == names || rows.get(end).names().equals(names))) {
      end++;
    }
    return end;
  }

  List<Run> runs() {
    return runs;
  }

  Row row(int index) {
    return rows.get(index);
  }

  /** Notes a row that is not written. A failure that is not the row's fault is thrown on. */
  void reject(int index, WeirException failure) {
    if (failure.failureClass() != FailureClass.RECORD) {
      throw failure;
    }
    rejected.put(index, failure);
  }

  /** Names the row that has probably failed the transaction. A wrong guess costs only time. */
  void suspect(int index) {
    onSuspect.accept(index);
  }

  Map<Integer, WeirException> rejected() {
    return rejected;
  }
}
