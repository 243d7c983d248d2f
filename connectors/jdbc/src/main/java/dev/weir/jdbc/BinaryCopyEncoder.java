package dev.weir.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes rows in the binary format of COPY: a count of cells, and then each one. */
final class BinaryCopyEncoder extends CopyEncoder {
  /** The signature, no flags, and no extension. */
  private static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(ISO_8859_1);

  private final List<BinaryColumn> binaryColumns;

  BinaryCopyEncoder(List<JdbcColumn> columns, List<BinaryColumn> binaryColumns) {
    super(columns);
    this.binaryColumns = binaryColumns;
    addBytes(HEADER, 0, HEADER.length);
  }

  @Override
  String format() {
    return "binary";
  }

  @Override
  void startRow() {
    super.startRow();
    addNumber(columns.length, Short.BYTES);
  }

  @Override
  void addValue(int column, @Nullable Object value) {
    if (value == null) {
      addNumber(BinaryColumn.NULL, Integer.BYTES);
      return;
    }
    Object parameter = requireNonNull(columns[column].parameter(value));
    BinaryColumn binary = binaryColumns.get(column);
    binary.write(binary.takesText() ? parameter : value, this);
  }

  @Override
  void finish() {
    addNumber(-1, Short.BYTES);
  }
}
