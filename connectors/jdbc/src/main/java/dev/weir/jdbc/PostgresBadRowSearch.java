package dev.weir.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.jdbc.client.PostgresClient;
import dev.weir.jdbc.client.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * Writes the good rows of a batch to PostgreSQL, and rejects the others. The search runs on the
 * server, so a bad row costs neither a transaction nor a round trip.
 *
 * <p>A DO block has no parameters and no result, so both are passed in transaction-local settings.
 * Unlike a temporary table, those need no privilege.
 */
final class PostgresBadRowSearch {
  /** These limits keep each statement short, and its memory small. */
  private static final int CHUNK_ROWS = 1_000;

  private static final int CHUNK_CHARACTERS = 1 << 20;

  // After a failure the block tries a shorter range, down to one row. After a success it doubles
  // the range. It checks deferred constraints after each range, as a commit would.
  private static final String SEARCH =
      """
      #variable_conflict use_column
      DECLARE
        weir_cells text[] := current_setting('weir.cells');
        weir_count int := {count};
        weir_from int := 0;
        weir_size int := weir_count;
        weir_refused text[] := '{}';
        weir_detail text;
      BEGIN
        SET CONSTRAINTS ALL IMMEDIATE;
        WHILE weir_from < weir_count LOOP
          weir_size := least(weir_size, weir_count - weir_from);
          BEGIN
            SET CONSTRAINTS ALL DEFERRED;
            {insert};
            SET CONSTRAINTS ALL IMMEDIATE;
            weir_from := weir_from + weir_size;
            weir_size := weir_size * 2;
          EXCEPTION WHEN data_exception OR integrity_constraint_violation OR cardinality_violation
              OR with_check_option_violation OR raise_exception OR SQLSTATE '{known}' THEN
            IF weir_size = 1 THEN
              GET STACKED DIAGNOSTICS weir_detail = PG_EXCEPTION_DETAIL;
              weir_refused := weir_refused || weir_from::text;
              weir_refused := weir_refused || SQLSTATE;
              weir_refused := weir_refused || concat_ws(': ', SQLERRM, nullif(weir_detail, ''));
              weir_from := weir_from + 1;
            END IF;
            weir_size := (weir_size + 3) / 4;
          END;
        END LOOP;
        PERFORM set_config('weir.refused', weir_refused::text, true);
      END
      """;

  private final Connection connection;
  private final PostgresClient client;
  private final InsertBatch batch;
  private final StagingTable staging;

  /**
   * The first attempt's SQLSTATE, which is known to be a row's fault. A row that is too large has
   * the same state as other server limits, and a DO block cannot tell them apart.
   */
  private final String knownState;

  /** The buffered rows' indexes in the batch. {@link #cells} has their values. */
  private final List<Integer> indexes = new ArrayList<>();

  private final List<@Nullable String> cells = new ArrayList<>();
  private long characters;

  PostgresBadRowSearch(
      PostgresClient client, TargetTable table, InsertBatch batch, WeirException firstFailure) {
    this.connection = table.connection();
    this.client = client;
    this.knownState = requireNonNullElse(firstFailure.field(ErrorField.SERVER_CODE), "23000");
    this.batch = batch;
    this.staging = new StagingTable(table);
  }

  static boolean isPermitted(Connection connection) throws SQLException {
    String sql =
        "SELECT 1 FROM pg_language WHERE lanname = 'plpgsql' AND has_language_privilege(oid, 'USAGE')";
    return !Queries.texts(connection, sql).isEmpty();
  }

  void write() throws SQLException {
    // A custom plan for each range would copy all the cells.
    Queries.execute(connection, "SET LOCAL plan_cache_mode = force_generic_plan");
    for (InsertBatch.Run run : batch.runs()) {
      for (int index = run.start(); index < run.end(); index++) {
        bufferRow(index, run);
        if (indexes.size() == CHUNK_ROWS || characters >= CHUNK_CHARACTERS) {
          send(run.columns());
        }
      }
      send(run.columns());
    }
  }

  private void bufferRow(int index, InsertBatch.Run run) {
    @Nullable String[] row = new String[run.columns().size()];
    Arrays.setAll(row, position -> batch.textAt(index, run, position));
    if (batch.isAccepted(index)) {
      indexes.add(index);
      for (String text : row) {
        cells.add(text);
        characters += text == null ? 1 : text.length();
      }
    }
  }

  private void send(List<JdbcColumn> columns) throws SQLException {
    if (indexes.isEmpty()) {
      return;
    }
    String sql = "SELECT set_config('weir.cells', ?::text[]::text, true) IS NULL";
    var _ = Queries.texts(connection, sql, (Object) cells.toArray(String[]::new));
    String search =
        SEARCH
            .replace("{known}", knownState)
            .replace("{count}", Integer.toString(indexes.size()))
            .replace("{insert}", insertOfRange(columns));
    Queries.execute(
        connection, "DO '" + connection.unwrap(PGConnection.class).escapeLiteral(search) + "'");
    rejectFailedRows();
    indexes.clear();
    cells.clear();
    characters = 0;
  }

  private String insertOfRange(List<JdbcColumn> columns) {
    StringJoiner values = new StringJoiner(", ").add("place");
    for (int i = 0; i < columns.size(); i++) {
      JdbcColumn column = columns.get(i);
      values.add(
          "weir_cells[place * %d + %d]::%s AS %s"
              .formatted(
                  columns.size(),
                  i + 1,
                  withoutLength(column.sqlType()),
                  staging.stagingColumn(column.name())));
    }
    return staging.insertFrom(
        "(SELECT %s FROM generate_series(weir_from, weir_from + weir_size - 1) AS place) AS given"
            .formatted(values),
        JdbcColumn.namesOf(columns));
  }

  /** Removes a type's length, because a cast would truncate a value that the INSERT rejects. */
  private static String withoutLength(String sqlType) {
    return sqlType
        .replaceFirst("^bit( varying)?\\(\\d+\\)", "varbit")
        .replaceFirst("^character( varying)?\\(\\d+\\)", "text");
  }

  /** The search leaves each failed row's position, SQLSTATE and message, in one flat array. */
  private void rejectFailedRows() throws SQLException {
    String sql = "SELECT current_setting('weir.refused')::text[]";
    String[] refused =
        Queries.query(connection, sql, row -> (String[]) row.getArray(1).getArray()).getFirst();
    for (int i = 0; i < refused.length; i += 3) {
      SQLException failure = new SQLException(refused[i + 2], refused[i + 1]);
      batch.reject(
          indexes.get(Integer.parseInt(refused[i])),
          knownState.equals(failure.getSQLState())
              ? client.describe(Errors.SINK_REJECTED, failure)
              : client.classify(failure));
    }
  }
}
