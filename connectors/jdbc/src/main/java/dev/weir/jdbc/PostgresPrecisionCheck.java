package dev.weir.jdbc;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.jdbc.client.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rejects the rows with a value that PostgreSQL would round or truncate, for the types where only
 * the server can tell: it alone parses an interval, and knows how many bytes a name takes.
 */
final class PostgresPrecisionCheck {
  /** Such as {@code interval(0)}, {@code interval day} or {@code name[]}. */
  private static final Pattern LIMITED =
      Pattern.compile("(?:(interval)[ (][^\\[]+|name|\"char\")((?:\\[])*)");

  private PostgresPrecisionCheck() {}

  static void rejectInexact(Connection connection, InsertBatch batch) throws SQLException {
    for (InsertBatch.Run run : batch.runs()) {
      for (int i = 0; i < run.columns().size(); i++) {
        Matcher type = LIMITED.matcher(run.columns().get(i).sqlType());
        if (type.matches()) {
          String unlimited = (type.group(1) == null ? "text" : "interval") + type.group(2);
          rejectChanged(connection, batch, run, i, unlimited);
        }
      }
    }
  }

  private static void rejectChanged(
      Connection connection,
      InsertBatch batch,
      InsertBatch.Run run,
      int position,
      String unlimitedType)
      throws SQLException {
    JdbcColumn column = run.columns().get(position);
    @Nullable String[] cells = new String[run.end() - run.start()];
    Arrays.setAll(cells, i -> batch.textAt(run.start() + i, run, position));
    String sql =
        """
        SELECT place FROM unnest(?::text[]) WITH ORDINALITY AS given (cell, place)
        WHERE cell::%1$s <> cell::%2$s::%1$s
        """
            .formatted(unlimitedType, column.sqlType());
    for (int place : Queries.query(connection, sql, row -> row.getInt(1) - 1, (Object) cells)) {
      batch.reject(
          run.start() + place,
          Errors.VALUE_INVALID
              .because("a column of the type " + column.sqlType() + " would round or cut it")
              .with(ErrorField.FIELD, column.name())
              .with(ErrorField.VALUE, cells[place]));
    }
  }
}
