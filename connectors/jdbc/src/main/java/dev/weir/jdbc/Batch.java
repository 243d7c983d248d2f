package dev.weir.jdbc;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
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
 * The rows of one transaction, in runs that fill the same columns, and those rejected so far.
 *
 * <p>Rows with different fields share a run wherever an absent field is the same as a null one. It
 * is not if its column has a default, or an upsert must leave that alone.
 */
final class Batch {
  private final List<Row> rows;
  private final @Nullable WeirException earlierRefusal;

  /** Null for a row that is rejected. */
  private final @Nullable Plan[] plans;

  private final List<Run> runs = new ArrayList<>();
  private final Map<Integer, WeirException> rejected = new HashMap<>();

  /** The rows from {@code start} to before {@code end}, some of which may be rejected. */
  record Run(int start, int end, List<Column> columns) {}

  /** How the rows with one set of names are written. */
  private static final class Plan {
    final List<Column> ofFields;
    List<Column> columns = List.of();

    /** For each of the columns, the index of its field, or -1 for a null. */
    int[] places = {};

    Plan(List<Column> ofFields) {
      this.ofFields = ofFields;
    }
  }

  /** Finds or adds all columns now, so that the table does not change once rows are moving. */
  Batch(List<Row> rows, TargetTable table, @Nullable WeirException earlierRefusal)
      throws SQLException {
    this.rows = rows;
    this.earlierRefusal = earlierRefusal;
    this.plans = new Plan[rows.size()];
    place(findColumns(table), table);
    findRuns();
  }

  @SuppressWarnings("ReferenceEquality") // Rows with the same fields share their names as a rule.
  private Collection<Plan> findColumns(TargetTable table) throws SQLException {
    Map<FieldNames, Plan> found = new HashMap<>();
    for (int i = 0; i < plans.length; i++) {
      FieldNames names = rows.get(i).names();
      plans[i] = i > 0 && names == rows.get(i - 1).names() ? plans[i - 1] : found.get(names);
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

  /** Goes by name, as a table that has grown has new {@link Column}s. */
  private static void place(Collection<Plan> plans, TargetTable table) {
    Set<String> filled = new HashSet<>();
    plans.forEach(plan -> plan.ofFields.forEach(column -> filled.add(column.name())));
    List<Column> used =
        table.layout().columns().stream().filter(column -> filled.contains(column.name())).toList();
    FieldNames names = FieldNames.of(Column.namesOf(used));
    plans.forEach(plan -> place(plan, used, names, !table.key().isEmpty()));
  }

  private static void place(Plan plan, List<Column> used, FieldNames names, boolean upserts) {
    int[] places = new int[used.size()];
    Arrays.fill(places, -1);
    for (int field = 0; field < plan.ofFields.size(); field++) {
      places[names.indexOf(plan.ofFields.get(field).name())] = field;
    }
    List<Column> columns = new ArrayList<>(places.length);
    for (int i = 0; i < places.length; i++) {
      if (places[i] >= 0 || !(upserts || used.get(i).hasDefault())) {
        places[columns.size()] = places[i];
        columns.add(used.get(i));
      }
    }
    plan.columns = columns.size() == used.size() ? used : columns;
    plan.places = places;
  }

  private void findRuns() {
    int start = 0;
    List<Column> columns = null;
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

  /** Why the database has refused the first attempt at these rows; null in that attempt. */
  @Nullable WeirException earlierRefusal() {
    return earlierRefusal;
  }

  List<Run> runs() {
    return runs;
  }

  /**
   * False once the row is rejected, as for names that the table cannot take. It then has no values.
   */
  boolean isPlaced(int index) {
    return plans[index] != null;
  }

  /** A row's value for a column of its run. */
  @Nullable Object valueAt(int index, int column) {
    int place = requireNonNull(plans[index]).places[column];
    return place < 0 ? null : rows.get(index).valueAt(place);
  }

  /** Notes a row that is not written. A failure that is not the row's fault is thrown on. */
  void reject(int index, WeirException failure) {
    if (failure.failureClass() != FailureClass.RECORD) {
      throw failure;
    }
    plans[index] = null;
    rejected.put(index, failure);
  }

  Map<Integer, WeirException> rejected() {
    return rejected;
  }
}
