package dev.weir.jdbc;

import java.util.List;

/**
 * What the database's catalog says about a table.
 *
 * @param columns those that can be written
 * @param generated the names of those that only the database fills
 * @param plain whether a bulk load does the same as an INSERT, which it does not for a view, or a
 *     table with rules or row security
 */
record Layout(List<Column> columns, List<String> generated, boolean plain) {
  static final Layout MISSING = new Layout(List.of(), List.of(), true);

  boolean exists() {
    return !columns.isEmpty() || !generated.isEmpty();
  }
}
