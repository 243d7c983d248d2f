package dev.weir.jdbc;

import dev.weir.api.error.Errors;
import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import dev.weir.jdbc.client.Queries;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** Reads a PostgreSQL table's columns from the catalog. */
final class PostgresColumns {
  private static final String TABLE =
      """
      SELECT relkind IN ('r', 'p') AS stored, has_table_privilege(oid, 'INSERT') AS allowed,
             NOT (relhasrules OR relrowsecurity) AS plain
      FROM pg_class WHERE oid = to_regclass(?)
      """;

  // Each layer unwraps one domain or array. The last layer has the type that parses the values.
  private static final String COLUMNS =
      """
      WITH RECURSIVE layer AS (
        SELECT attrelid, attnum, 0 AS depth, atttypid AS inner_type, atttypmod AS modifier,
               false AS is_array
        FROM pg_attribute WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped
        UNION ALL
        SELECT attrelid, attnum, depth + 1,
               CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END,
               CASE typtype WHEN 'd' THEN typtypmod ELSE modifier END, is_array OR typtype <> 'd'
        FROM layer JOIN pg_type ON oid = inner_type
        WHERE typtype = 'd' OR (typinput = 'array_in'::regproc AND typdelim = ','))
      SELECT DISTINCT ON (attnum) attname AS name, attnotnull, modifier,
             attgenerated <> '' OR attidentity = 'a' AS generated,
             atthasdef OR attidentity <> '' OR declared.typdefault IS NOT NULL AS has_default,
             CASE base.typnamespace WHEN 'pg_catalog'::regnamespace THEN base.typname ELSE '' END
               AS type_name,
             format_type(inner_type, modifier) AS sql_type,
             CASE WHEN inner_type = 'money'::regtype THEN 1.5::money::text END AS money_sample,
             CASE WHEN is_array THEN greatest(attndims, declared.typndims, 1) ELSE 0 END
               AS dimensions
      FROM layer JOIN pg_attribute USING (attrelid, attnum)
        JOIN pg_type declared ON declared.oid = atttypid JOIN pg_type base ON base.oid = inner_type
      ORDER BY attnum, depth DESC
      """;

  private PostgresColumns() {}

  static TableLayout of(Connection connection, String table) throws SQLException {
    List<TableLayout> found =
        Queries.query(connection, TABLE, row -> layoutOf(connection, table, row), table);
    return found.isEmpty() ? TableLayout.MISSING : found.getFirst();
  }

  private static TableLayout layoutOf(Connection connection, String table, ResultSet row)
      throws SQLException {
    if (!row.getBoolean("allowed")) {
      throw Errors.PERMISSION_DENIED.because("the user needs INSERT on the table");
    }
    boolean stored = row.getBoolean("stored");
    if (stored) {
      // Without the lock, a column could get a coarser type before the COPY, and round its values.
      Queries.execute(connection, "LOCK TABLE ONLY " + table + " IN ROW EXCLUSIVE MODE");
    }
    return TableLayout.query(
        connection, COLUMNS, table, row.getBoolean("plain"), column -> columnOf(column, stored));
  }

  /** A view's column is assumed to have a default, because the table behind it may have one. */
  private static JdbcColumn columnOf(ResultSet row, boolean stored) throws SQLException {
    String moneySample = row.getString("money_sample");
    PostgresType type =
        moneySample == null
            ? PostgresType.of(row.getString("type_name"), row.getInt("modifier"))
            : new PostgresType(Type.ANY, PostgresMoney.fromSample(moneySample)::textOf);
    int dimensions = row.getInt("dimensions");
    for (int i = 0; i < dimensions; i++) {
      type = type.array(i > 0);
    }
    boolean nullable = !row.getBoolean("attnotnull");
    boolean hasDefault = row.getBoolean("has_default");
    return new JdbcColumn(
        new Field(row.getString("name"), type.type(), nullable, nullable || hasDefault),
        row.getString("sql_type") + "[]".repeat(dimensions),
        hasDefault || !stored,
        type.toParameter());
  }
}
