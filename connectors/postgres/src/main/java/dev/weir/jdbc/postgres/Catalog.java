package dev.weir.jdbc.postgres;

import dev.weir.api.Settings;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.jdbc.client.PostgresClient;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the definitions of tables and types from the system catalogs. Not final, for tests. */
class Catalog {
  // A deferrable key cannot identify a row, because two rows may share it inside a transaction.
  static final String IDENTITY_INDEX =
      """
      SELECT indkey, indnkeyatts FROM pg_index WHERE indrelid = c.oid AND indimmediate
        AND CASE c.relreplident WHEN 'i' THEN indisreplident WHEN 'n' THEN false
                                ELSE indisprimary END
      """;

  private static final String TABLE =
      """
      SELECT c.oid, format('%I.%I', nspname, relname) AS sql, relkind = 'p' AS partitioned,
             relkind IN ('r', 'p') AND relpersistence = 'p' AS logged,
             has_table_privilege(c.oid, 'SELECT') AND NOT row_security_active(c.oid) AS readable
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = to_regclass(?)
      """;

  private static final String ATTRIBUTES =
      """
      SELECT attname, atttypid, atttypmod, attndims, attgenerated <> '' AS generated,
             coalesce(attnum = ANY (indkey[0:indnkeyatts - 1]), false) AS in_key
      FROM pg_attribute JOIN pg_class c ON c.oid = attrelid LEFT JOIN LATERAL (
      """
          + IDENTITY_INDEX
          + ") AS i ON true WHERE c.oid = ? AND attnum > 0 AND NOT attisdropped ORDER BY attnum";

  private static final String TYPE =
      """
      SELECT CASE typnamespace WHEN 'pg_catalog'::regnamespace THEN typname ELSE '' END AS name,
             typbasetype, typtypmod, typndims,
             CASE WHEN typinput = 'array_in'::regproc AND typdelim = ',' THEN typelem END AS element
      FROM pg_type WHERE oid = ?
      """;

  private final PostgresSession session;
  private final PostgresSourceSettings settings;
  private final Map<Long, List<TypeEntry>> types = new HashMap<>();

  /** A row of {@code pg_attribute}. An array column that declares no dimensions has one. */
  record Attribute(
      String name, long type, int modifier, int dimensions, boolean inKey, boolean isGenerated) {}

  /** A row of {@code pg_type}. Only a domain has a base, and only an array has an element. */
  private record TypeEntry(String name, long base, int modifier, int dimensions, long element) {}

  Catalog(PostgresSession session, PostgresSourceSettings settings) {
    this.session = session;
    this.settings = settings;
  }

  /** Returns the configured tables, or throws if one of them cannot be replicated. */
  List<SourceTable> tables() {
    List<SourceTable> tables = settings.tables().stream().map(this::table).toList();
    Settings.require(
        tables.stream().map(SourceTable::oid).distinct().count() == tables.size(),
        "tables",
        "must name each table once");
    new ReplicationRequirements(session, settings).require(tables);
    return tables;
  }

  SourceTable table(String name) {
    try {
      return session
          .query(TABLE, row -> tableOf(name, row), PostgresClient.quoteTable(name, "tables"))
          .stream()
          .findFirst()
          .orElseThrow(() -> Errors.NOT_FOUND.because("the database has no such table"));
    } catch (WeirException e) {
      throw e.with(ErrorField.RESOURCE, name);
    }
  }

  List<Attribute> attributes(long table) {
    return session.query(ATTRIBUTES, Catalog::attributeOf, table);
  }

  /** Returns the replicated columns, which are all but the generated ones. */
  TableColumns columns(String table, List<Attribute> attributes) {
    return new TableColumns(
        attributes.stream()
            .filter(each -> !each.isGenerated)
            .map(each -> new TableColumns.Column(each.name, typeOf(table, each), each.inKey))
            .toList());
  }

  private SourceTable tableOf(String name, ResultSet row) throws SQLException {
    if (!row.getBoolean("logged")) {
      throw PostgresErrors.NOT_REPLICABLE.because("views and unlogged tables have no changes");
    }
    if (!row.getBoolean("readable")) {
      throw Errors.PERMISSION_DENIED.because(
          "the user needs SELECT on the table, and BYPASSRLS if it has row security");
    }
    long oid = row.getLong("oid");
    TableColumns columns = columns(name, attributes(oid));
    return new SourceTable(name, row.getString("sql"), oid, row.getBoolean("partitioned"), columns);
  }

  private static Attribute attributeOf(ResultSet row) throws SQLException {
    boolean inKey = row.getBoolean("in_key");
    boolean isGenerated = row.getBoolean("generated");
    if (inKey && isGenerated) {
      throw PostgresErrors.NOT_REPLICABLE.because("the table's key has a generated column");
    }
    return new Attribute(
        row.getString("attname"),
        row.getLong("atttypid"),
        row.getInt("atttypmod"),
        row.getInt("attndims"),
        inKey,
        isGenerated);
  }

  private SourceColumnType typeOf(String table, Attribute column) {
    List<String> asText = settings.textColumns();
    return asText.contains(column.name) || asText.contains(table + "." + column.name)
        ? SourceColumnType.TEXT
        : resolve(column.type, column.modifier, column.dimensions);
  }

  /** Resolves domains and arrays to their base type. A dropped type is read as text. */
  private SourceColumnType resolve(long oid, int modifier, int dimensions) {
    List<TypeEntry> found =
        types.computeIfAbsent(oid, _ -> session.query(TYPE, Catalog::entryOf, oid));
    if (found.isEmpty()) {
      return SourceColumnType.TEXT;
    }
    TypeEntry type = found.getFirst();
    if (type.base != 0) {
      return resolve(type.base, type.modifier, type.dimensions);
    }
    if (type.element != 0) {
      SourceColumnType element = resolve(type.element, modifier, 0);
      return element.dimensions() > 0
          ? SourceColumnType.TEXT
          : new SourceColumnType(element.name(), element.modifier(), Math.max(1, dimensions));
    }
    boolean isUnparsedJson = type.name.startsWith("json") && !settings.parseJson();
    return isUnparsedJson ? SourceColumnType.TEXT : new SourceColumnType(type.name, modifier, 0);
  }

  private static TypeEntry entryOf(ResultSet row) throws SQLException {
    return new TypeEntry(
        row.getString("name"),
        row.getLong("typbasetype"),
        row.getInt("typtypmod"),
        row.getInt("typndims"),
        row.getLong("element"));
  }
}
