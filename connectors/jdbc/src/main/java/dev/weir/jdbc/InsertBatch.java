package dev.weir.jdbc;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one transaction inserts, split into runs of consecutive rows that fill the same
 * columns, and the rows that have been rejected so far.
 *
 * <p>Rows with different fields share a run if each absent field can be written as null. That is
 * not possible if the column has a default, or if an upsert must leave it unchanged.
 */
final class InsertBatch {
  private final Block block;
  private final @Nullable WeirException firstFailure;

  /** Null for a row that is rejected. */
  private final @Nullable Plan[] plans;

  private final List<Run> runs = new ArrayList<>();
  private final Map<Integer, WeirException> rejected = new HashMap<>();

  // The row that was read last, because the block may have to decode it.
  private int lastIndex = -1;
  private @Nullable Row lastRow;

  /** The rows from {@code start} to {@code end} (exclusive), some of which may be rejected. */
  record Run(int start, int end, List<JdbcColumn> columns) {}

  /** How rows with one set of field names map to columns. */
  private static final class Plan {
    final List<JdbcColumn> fieldColumns;
    List<JdbcColumn> columns = List.of();

    /** For each of the columns, the index of its field, or -1 for a null. */
    int[] fieldIndexes = {};

    Plan(List<JdbcColumn> fieldColumns) {
      this.fieldColumns = fieldColumns;
    }
  }

  /** Resolves or adds all columns now, so that the table does not change while rows are sent. */
  InsertBatch(Block block, TargetTable table, @Nullable WeirException firstFailure)
      throws SQLException {
    this.block = block;
    this.firstFailure = firstFailure;
    this.plans = new Plan[block.rowCount()];
    assignColumns(findColumns(table), table);
    findRuns();
  }

  @SuppressWarnings("ReferenceEquality") // Rows with the same fields usually share their names.
  private Collection<Plan> findColumns(TargetTable table) throws SQLException {
    Map<FieldNames, Plan> found = new HashMap<>();
    for (int i = 0; i < plans.length; i++) {
      FieldNames names = namesOf(i);
      plans[i] = i > 0 && names == namesOf(i - 1) ? plans[i - 1] : found.get(names);
      try {
        if (plans[i] == null) {
          Plan plan = new Plan(table.columnsFor(names));
          found.put(names, plan);
          plans[i] = plan;
        }
      } catch (WeirException failure) {
        reject(i, failure);
      }
    }
    return found.values();
  }

  private FieldNames namesOf(int index) {
    return block instanceof CopyBlock encoded ? encoded.namesOf(index) : block.row(index).names();
  }

  /** Matches by name, because adding a column to the table replaces all its {@link JdbcColumn}s. */
  private static void assignColumns(Collection<Plan> plans, TargetTable table) {
    Set<String> filled = new HashSet<>();
    plans.forEach(plan -> plan.fieldColumns.forEach(column -> filled.add(column.name())));
    List<JdbcColumn> used =
        table.layout().columns().stream().filter(column -> filled.contains(column.name())).toList();
    FieldNames names = FieldNames.of(JdbcColumn.namesOf(used));
    plans.forEach(plan -> assignColumns(plan, used, names, !table.key().isEmpty()));
  }

  private static void assignColumns(
      Plan plan, List<JdbcColumn> used, FieldNames names, boolean upserts) {
    int[] fieldIndexes = new int[used.size()];
    Arrays.fill(fieldIndexes, -1);
    for (int field = 0; field < plan.fieldColumns.size(); field++) {
      fieldIndexes[names.indexOf(plan.fieldColumns.get(field).name())] = field;
    }
    List<JdbcColumn> columns = new ArrayList<>(fieldIndexes.length);
    for (int i = 0; i < fieldIndexes.length; i++) {
      if (fieldIndexes[i] >= 0 || !(upserts || used.get(i).hasDefault())) {
        fieldIndexes[columns.size()] = fieldIndexes[i];
        columns.add(used.get(i));
      }
    }
    plan.columns = columns.size() == used.size() ? used : columns;
    plan.fieldIndexes = Arrays.copyOf(fieldIndexes, columns.size());
  }

  private void findRuns() {
    int start = 0;
    List<JdbcColumn> columns = null;
    for (int i = 0; i < plans.length; i++) {
      Plan plan = plans[i];
      if (plan != null && !plan.columns.equals(columns)) {
        if (columns != null) {
          runs.add(new Run(start, i, columns));
        }
        start = i;
        columns = plan.columns;
      }
    }
    if (columns != null) {
      runs.add(new Run(start, plans.length, columns));
    }
  }

  /** Why the database rejected the first attempt at these rows; null during that attempt. */
  @Nullable WeirException firstFailure() {
    return firstFailure;
  }

  List<Run> runs() {
    return runs;
  }

  /** False once the row is rejected. Its values must then not be read. */
  boolean isAccepted(int index) {
    return plans[index] != null;
  }

  Block block() {
    return block;
  }

  /** For each column of a row's run, the index of its field, or -1 for a null. */
  int[] fieldIndexesOf(int index) {
    return requireNonNull(plans[index]).fieldIndexes;
  }

  /** A row's value for a column of its run. */
  @Nullable Object valueAt(int index, int column) {
    if (index != lastIndex || lastRow == null) {
      lastRow = block.row(index);
      lastIndex = index;
    }
    int field = fieldIndexesOf(index)[column];
    return field < 0 ? null : lastRow.valueAt(field);
  }

  /**
   * The same as text that PostgreSQL can cast. Rejects the row, and returns null, if it has none.
   */
  @Nullable String textAt(int index, Run run, int position) {
    JdbcColumn column = run.columns.get(position);
    try {
      Object parameter = isAccepted(index) ? column.parameter(valueAt(index, position)) : null;
      if (parameter == null) {
        return null;
      }
      String text = SqlText.ofValue(parameter);
      var _ = CopyBuffer.encode(text);
      return text;
    } catch (WeirException failure) {
      reject(index, failure.with(ErrorField.FIELD, column.name()));
      return null;
    }
  }

  /** Rejects a row. Rethrows a failure that is not the row's fault. */
  void reject(int index, WeirException failure) {
    rejected.put(index, requireRecordError(failure));
    plans[index] = null;
  }

  static WeirException requireRecordError(WeirException failure) {
    if (failure.failureClass() != FailureClass.RECORD) {
      throw failure;
    }
    return failure;
  }

  Map<Integer, WeirException> rejected() {
    return rejected;
  }
}
