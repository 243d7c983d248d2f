package dev.weir.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.weir.toolkit.net.HttpCall;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** The statement and body that put one block into a table. */
record Insert(List<TargetColumn.InsertColumn> columns, int rowCount) {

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
  static boolean nullsMeanAbsent(TargetColumn.InsertColumn column, String typeInTable) {
    return holdsNulls(column.type()) && !holdsNulls(typeInTable);
  }

  private static boolean holdsNulls(String type) {
    return type.contains("Nullable(");
  }

  /** Whether a column is sent as it will be stored, and has no nulls, which never match. */
  boolean hasFinalValues(String name, TableDefinition table) {
    String type = table.typeOf(name);
    return !holdsNulls(type)
        && columns.stream().anyMatch(sent -> sent.name().equals(name) && sent.type().equals(type));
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
        .map(TargetColumn.InsertColumn::name)
        .filter(name -> holdsNulls(table.typeOf(name)))
        .toList();
  }

  void addTo(HttpCall call) {
    HttpCall.Body plain = columns.isEmpty() ? this::writeEmptyObjects : this::writeNative;
    call.header("Content-Encoding", "lz4")
        .body("application/octet-stream", out -> Lz4FrameStream.compress(out, plain));
  }

  private void writeEmptyObjects(OutputStream out) throws IOException {
    out.write("{}\n".repeat(rowCount).getBytes(UTF_8));
  }

  void writeNative(OutputStream out) throws IOException {
    ColumnBuffer header = new ColumnBuffer();
    header.putVarint(columns.size());
    header.putVarint(rowCount);
    for (TargetColumn.InsertColumn column : columns) {
      header.putString(column.name());
      header.putString(column.type());
      header.view().writeTo(out);
      header.truncate(0);

      column.data().writeTo(out);
    }
  }
}
