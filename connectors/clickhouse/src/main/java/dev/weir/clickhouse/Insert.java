package dev.weir.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.weir.toolkit.net.HttpCall;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statement and body that put one block into a table. */
record Insert(List<Column> columns, int rowCount) {

  record Column(String name, String type, ColumnData data) {}

  String statement(String quotedTable) {
    // A Native block needs a column, so rows with no fields at all go as empty JSON objects.
    if (columns.isEmpty()) {
      return "INSERT INTO " + quotedTable + " FORMAT JSONEachRow";
    }
    String names =
        columns.stream().map(column -> SqlQuoting.identifier(column.name())).collect(joining(","));
    return "INSERT INTO " + quotedTable + " (" + names + ") FORMAT Native";
  }

  /** Whether a column's nulls stand for absent values, because the table's type has no nulls. */
  static boolean nullsMeanAbsent(Column column, String typeInTable) {
    return holdsNulls(column.type()) && !holdsNulls(typeInTable);
  }

  private static boolean holdsNulls(String type) {
    return type.contains("Nullable(");
  }

  /** Whether a column is sent as it will be stored, and has no nulls, which never match. */
  boolean hasFinalValues(String name, TableDefinition table) {
    String type = table.typeOf(name);
    Column sent = column(name);
    return !holdsNulls(type) && sent != null && sent.type().equals(type);
  }

  @Nullable Column column(String name) {
    return columns.stream().filter(column -> column.name().equals(name)).findAny().orElse(null);
  }

  boolean hasJson() {
    return columns.stream().anyMatch(column -> column.type().contains("JSON"));
  }

  /** Whether the server must turn nulls into defaults: for absent values, or for typed paths. */
  boolean needsNullsAsDefaults(TableDefinition table) {
    return hasJson()
        || columns.stream()
            .anyMatch(column -> nullsMeanAbsent(column, table.typeOf(column.name())));
  }

  List<String> nullableColumns(TableDefinition table) {
    return columns.stream()
        .map(Column::name)
        .filter(name -> holdsNulls(table.typeOf(name)))
        .toList();
  }

  void addTo(HttpCall call) {
    HttpCall.Body plain =
        columns.isEmpty()
            ? out -> out.write("{}\n".repeat(rowCount).getBytes(UTF_8))
            : this::writeNative;
    call.header("Content-Encoding", "lz4")
        .body("application/octet-stream", out -> Lz4FrameStream.compress(out, plain));
  }

  void writeNative(OutputStream out) throws IOException {
    ColumnBuffer header = new ColumnBuffer();
    header.putVarint(columns.size());
    header.putVarint(rowCount);
    for (Column column : columns) {
      header.putString(column.name());
      header.putString(column.type());
      header.view().writeTo(out);
      header.truncate(0);

      column.data().writeTo(out);
    }
  }
}
