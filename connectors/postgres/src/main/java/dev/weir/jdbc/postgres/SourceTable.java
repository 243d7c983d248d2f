package dev.weir.jdbc.postgres;

import static java.util.stream.Collectors.joining;

import dev.weir.api.source.TableSchema;
import dev.weir.jdbc.client.Queries;

/**
 * One of the tables that are read, as the catalog describes it now.
 *
 * @param name as the settings spell it
 * @param sql with its schema, and in quotes where it needs them
 */
record SourceTable(String name, String sql, long oid, boolean isPartitioned, Columns columns) {
  /** The table in a query. Tables that inherit from it are not replicated with it. */
  String withoutHeirs() {
    return isPartitioned ? sql : "ONLY " + sql;
  }

  TableSchema schema() {
    return new TableSchema(name, columns.struct(), columns.keyNames().asList());
  }

  /** A query of these columns of all its rows. */
  String select(Columns wanted) {
    String list =
        wanted.all().stream().map(column -> Queries.quote(column.name())).collect(joining(", "));
    return "SELECT " + list + " FROM " + withoutHeirs();
  }
}
