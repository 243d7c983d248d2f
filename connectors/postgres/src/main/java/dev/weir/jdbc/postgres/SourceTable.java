package dev.weir.jdbc.postgres;

import static java.util.stream.Collectors.joining;

import dev.weir.api.source.TableSchema;
import dev.weir.jdbc.client.Queries;

/**
 * A configured table, with its current definition.
 *
 * @param name as written in the settings
 * @param sql the qualified name, quoted where needed
 */
record SourceTable(String name, String sql, long oid, boolean isPartitioned, TableColumns columns) {
  /** The table as a FROM item. It excludes child tables, which are not replicated with it. */
  String withoutChildren() {
    return isPartitioned ? sql : "ONLY " + sql;
  }

  TableSchema schema() {
    return new TableSchema(name, columns.struct(), columns.keyNames().asList());
  }

  String select(TableColumns wanted) {
    String list =
        wanted.all().stream().map(column -> Queries.quote(column.name())).collect(joining(", "));
    return "SELECT " + list + " FROM " + withoutChildren();
  }
}
