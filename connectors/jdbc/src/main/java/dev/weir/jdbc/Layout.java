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
record Layout(boolean exists, List<Column> columns, List<String> generated, boolean plain) {
  static final Layout MISSING = new Layout(false, List.of(), List.of(), true);
}
