package dev.weir.jdbc;

import dev.weir.jdbc.client.Queries;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/**
 * Checks a table's deferred foreign keys row by row, with temporary triggers that last for one
 * transaction. SQLite itself checks them only at the commit, and does not say which row is at
 * fault.
 */
final class SqliteForeignKeys {
  private static final String MESSAGE = "deferred FOREIGN KEY constraint failed";

  // Skips keys to the table itself and tables with triggers, where a later row may still supply the
  // parent. The plus sign makes the comparison use the parent's affinity, as a foreign key does.
  private static final String VIOLATIONS =
      """
      SELECT group_concat(printf('new."%w" IS NOT NULL', "from"), ' AND ')
        || printf(' AND NOT EXISTS (SELECT 1 FROM main."%w" AS parent WHERE ', "table")
        || group_concat(printf('parent."%w" = +new."%w"', coalesce("to",
             (SELECT name FROM pragma_table_info("table") WHERE pk = seq + 1)), "from"), ' AND ')
        || ')'
      FROM pragma_foreign_key_list(?1)
      WHERE "table" <> ?1 COLLATE NOCASE AND (SELECT * FROM pragma_foreign_keys) AND (
        SELECT max(type = 'table' AND sql LIKE '%deferred%') AND NOT max(type = 'trigger')
        FROM sqlite_schema WHERE tbl_name = ?1 COLLATE NOCASE)
      GROUP BY id
      """;

  private SqliteForeignKeys() {}

  /** Converts the error of one of these triggers to a foreign key violation. */
  static SQLException asOriginal(SQLException failure) {
    return String.valueOf(failure.getMessage()).contains(MESSAGE)
        ? new SQLiteException(MESSAGE, SQLiteErrorCode.SQLITE_CONSTRAINT_FOREIGNKEY)
        : failure;
  }

  /** Returns their names. */
  static List<String> createTriggers(TargetTable table) throws SQLException {
    List<String> triggers = new ArrayList<>();
    for (String violation : Queries.texts(table.connection(), VIOLATIONS, table.name())) {
      for (String event : List.of("INSERT", "UPDATE")) {
        triggers.add("weir_foreign_key_" + triggers.size());
        table.execute(
            "CREATE TEMP TRIGGER %s AFTER %s ON main.%s WHEN %s BEGIN SELECT raise(ABORT, '%s'); END"
                .formatted(triggers.getLast(), event, table.sql(), violation, MESSAGE));
      }
    }
    return triggers;
  }
}
