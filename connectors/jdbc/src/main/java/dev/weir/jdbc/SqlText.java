package dev.weir.jdbc;

import static java.util.stream.Collectors.joining;

import dev.weir.jdbc.client.Queries;
import dev.weir.toolkit.text.ValueText;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;

/** Builds the text that the dialects share. Table names must be quoted, and column names not. */
final class SqlText {
  private static final int MAX_PLAIN_ZEROS = 100;

  private SqlText() {}

  /** Like {@link ValueText#of}, but writes 1E+3 as 1000, so that a number has only one form. */
  static String ofValue(Object value) {
    return switch (value) {
      case String text -> text;
      case BigDecimal number when number.scale() < 0 && number.scale() >= -MAX_PLAIN_ZEROS ->
          number.toPlainString();
      default -> ValueText.of(value);
    };
  }

  /** An INSERT with placeholders for {@code rows} rows, or of one default row if no columns. */
  static String insert(String table, List<String> columns, int rows, List<String> key) {
    String into = "INSERT INTO " + table + " ";
    if (columns.isEmpty()) {
      return into + "DEFAULT VALUES";
    }
    String row = "(" + String.join(",", Collections.nCopies(columns.size(), "?")) + ")";
    String values = String.join(",", Collections.nCopies(rows, row));
    return into + list(columns) + " VALUES " + values + onConflict(columns, key);
  }

  /** The clause that updates these columns of an existing row; empty if there is no key. */
  static String onConflict(List<String> columns, List<String> key) {
    if (key.isEmpty()) {
      return "";
    }
    String updates =
        columns.stream()
            .filter(column -> !key.contains(column))
            .map(column -> Queries.quote(column) + " = excluded." + Queries.quote(column))
            .collect(joining(", "));
    String action = updates.isEmpty() ? "NOTHING" : "UPDATE SET " + updates;
    return " ON CONFLICT " + list(key) + " DO " + action;
  }

  static String list(List<String> names) {
    return names.stream().map(Queries::quote).collect(joining(", ", "(", ")"));
  }
}
