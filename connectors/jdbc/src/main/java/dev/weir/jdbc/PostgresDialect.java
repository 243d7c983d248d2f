package dev.weir.jdbc;

import static java.util.stream.Collectors.joining;

import dev.weir.api.Secret;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Type;
import dev.weir.jdbc.client.PostgresClient;
import dev.weir.jdbc.client.Queries;
import dev.weir.toolkit.sink.Destinations;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PostgreSQL 12 and later. */
final class PostgresDialect implements Dialect {
  static final String PREFIX = "jdbc:postgresql:";

  private static final int MAX_PRECISION = 1_000;
  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

  private static final Pattern CURRENT_SCHEMA = Pattern.compile("[?&]currentSchema=([^&]*)");

  private static final String SESSION =
      """
      SET default_transaction_isolation = 'read committed';
      SELECT set_config('synchronous_commit', 'on', false)
        WHERE current_setting('synchronous_commit') = 'off'
      """;

  private final Secret url;
  private final PostgresClient client;

  PostgresDialect(Secret url) {
    this.url = url;
    this.client = new PostgresClient(url);
  }

  @Override
  public String name() {
    return "postgresql";
  }

  @Override
  public Set<String> destinations(String description) {
    Matcher schema = CURRENT_SCHEMA.matcher(url.reveal());
    String target = schema.find() ? description + " of " + schema.group(1) : description;
    return Destinations.of(target, List.of(url.reveal()));
  }

  @Override
  public String quoteTable(String table) {
    return PostgresClient.quoteTable(table, "table");
  }

  @Override
  public Connection connect(JdbcSettings settings, boolean checkOnly) throws SQLException {
    Connection connection = client.open(settings, new Properties(), SESSION);
    connection.setReadOnly(checkOnly);
    return connection;
  }

  @Override
  public TableLayout layoutOf(Connection connection, String table, Type.Struct records)
      throws SQLException {
    return PostgresColumns.of(connection, quoteTable(table));
  }

  /** The server checks an upsert's key when it plans the statement. */
  @Override
  public boolean isUniqueBy(Connection connection, String quotedTable, List<String> key)
      throws SQLException {
    try {
      Queries.execute(
          connection,
          "EXPLAIN INSERT INTO " + quotedTable + " DEFAULT VALUES" + SqlText.onConflict(key, key));
      return true;
    } catch (SQLException e) {
      if ("42P10".equals(e.getSQLState())) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public List<String> uniqueCollations(Connection connection, String table, String column)
      throws SQLException {
    String sql =
        """
        SELECT DISTINCT format('%s.%I', c.collnamespace::regnamespace, c.collname)
        FROM pg_index i
        CROSS JOIN unnest(i.indkey::int2[], i.indcollation::oid[]) AS part(attnum, coll)
        JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = part.attnum
        JOIN pg_collation c ON c.oid = part.coll
        WHERE i.indrelid = to_regclass(?) AND i.indisunique AND a.attname = ?
        """;
    return Queries.texts(connection, sql, quoteTable(table), column);
  }

  @Override
  public Collection<List<String>> uniqueKeys(Connection connection, String table)
      throws SQLException {
    String sql =
        """
        SELECT indexrelid, attname
        FROM pg_index
        JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY (indkey[0:indnkeyatts - 1])
        WHERE indrelid = to_regclass(?) AND indisunique AND indisvalid
          AND indexprs IS NULL AND indpred IS NULL AND has_table_privilege(indrelid, 'SELECT')
        """;
    return Queries.groups(connection, sql, quoteTable(table));
  }

  /** Compares as text, because some types have no equality operator and others have a loose one. */
  @Override
  public String sameValuesCondition(List<JdbcColumn> columns) {
    return "ROW%s::text = ROW(%s)::text"
        .formatted(
            SqlText.list(JdbcColumn.namesOf(columns)),
            columns.stream().map(this::placeholderFor).collect(joining(", ")));
  }

  @Override
  public String placeholderFor(JdbcColumn column) {
    return "CAST(? AS " + column.sqlType() + ")";
  }

  @Override
  public void requireMayCreate(Connection connection, String table) throws SQLException {
    String schema = table.contains(".") ? table.substring(0, table.indexOf('.')) : null;
    String sql =
        "SELECT 1 WHERE has_schema_privilege(coalesce(?, current_schema()::text), 'CREATE')";
    if (Queries.texts(connection, sql, schema).isEmpty()) {
      throw Errors.PERMISSION_DENIED.because("the user needs CREATE on the table's schema");
    }
  }

  @Override
  public String columnTypeFor(Type type) {
    return switch (type) {
      case Type.Simple.BOOL -> "boolean";
      case Type.Simple.FLOAT32 -> "real";
      case Type.Simple.FLOAT64 -> "double precision";
      case Type.Simple.UUID -> "uuid";
      case Type.Simple.DATE -> "date";
      case Type.Simple.DURATION -> "interval";
      case Type.Simple.TEXT, Type.Simple.ANY -> "text";
      case Type.Int whole when whole.max().bitLength() < Integer.SIZE -> "integer";
      case Type.Int whole -> whole.valueClass() == Long.class ? "bigint" : "numeric";
      case Type.Decimal(int precision, int scale) ->
          precision > 0 && precision <= MAX_PRECISION && scale >= 0 && scale <= precision
              ? "numeric(" + precision + ", " + scale + ")"
              : "numeric";
      case Type.Bytes _ -> "bytea";
      case Type.Time _ -> "time";
      case Type.LocalTimestamp _ -> "timestamp";
      case Type.Timestamp _ -> "timestamptz";
      case Type.ListOf(Type element, _) when isScalar(element) -> columnTypeFor(element) + "[]";
      case Type.ListOf _, Type.MapOf _, Type.Struct _ -> "jsonb";
    };
  }

  private static boolean isScalar(Type type) {
    return !(type instanceof Type.ListOf
        || type instanceof Type.MapOf
        || type instanceof Type.Struct
        || type.equals(Type.ANY));
  }

  @Override
  public boolean isColumnName(String name) {
    return PostgresClient.isName(name) && !SYSTEM_COLUMNS.contains(name);
  }

  @Override
  public int maxColumns() {
    return 1_600;
  }

  @Override
  public void insert(TargetTable table, InsertBatch batch) throws SQLException {
    Connection connection = table.connection();
    PostgresPrecisionCheck.rejectInexact(connection, batch);
    WeirException firstFailure = batch.firstFailure();
    if (firstFailure != null && PostgresBadRowSearch.isPermitted(connection)) {
      new PostgresBadRowSearch(client, table, batch, firstFailure).write();
    } else {
      new PostgresCopy(table, batch).write();
    }
  }

  /** Binds untyped text, which the server parses as it would in a COPY. */
  @Override
  public void bind(PreparedStatement statement, List<@Nullable Object> parameters)
      throws SQLException {
    int index = 1;
    for (Object parameter : parameters) {
      statement.setObject(
          index++, parameter == null ? null : SqlText.ofValue(parameter), Types.OTHER);
    }
  }

  @Override
  public OptionalLong transactionId(Connection connection) throws SQLException {
    return OptionalLong.of(
        Long.parseLong(Queries.texts(connection, "SELECT txid_current()").getFirst()));
  }

  /** After a crash or a failover the id may lie in the future, which txid_status would refuse. */
  @Override
  public boolean isCommitted(Connection connection, long transactionId) throws SQLException {
    String sql =
        "SELECT txid_status(?::bigint) WHERE ?::bigint < txid_snapshot_xmax(txid_current_snapshot())";
    String id = Long.toString(transactionId);
    return Queries.texts(connection, sql, id, id).contains("committed");
  }

  @Override
  public WeirException classify(SQLException failure) {
    return client.classify(failure);
  }

  @Override
  public boolean isDuplicate(WeirException failure) {
    return "23505".equals(failure.field(ErrorField.SERVER_CODE));
  }
}
