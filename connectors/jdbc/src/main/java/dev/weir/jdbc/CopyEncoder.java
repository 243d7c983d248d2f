package dev.weir.jdbc;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes rows for one COPY, and buffers the bytes that have not been sent. */
abstract sealed class CopyEncoder extends CopyBuffer permits BinaryCopyEncoder, TextCopyEncoder {
  final JdbcColumn[] columns;
  private int rowStart;

  CopyEncoder(List<JdbcColumn> columns) {
    this.columns = columns.toArray(JdbcColumn[]::new);
  }

  /** Prefers the binary format, which is faster, if it covers all the column types. */
  static CopyEncoder of(List<JdbcColumn> columns) {
    List<BinaryColumn> binary = BinaryColumn.allOf(columns);
    return binary == null ? new TextCopyEncoder(columns) : new BinaryCopyEncoder(columns, binary);
  }

  /** The name of the format in a COPY statement. */
  abstract String format();

  /** Adds a row's next value, or throws a record error that names the column. */
  final void add(int column, @Nullable Object value) {
    try {
      addValue(column, value);
    } catch (WeirException failure) {
      throw failure.with(ErrorField.FIELD, columns[column].name());
    }
  }

  abstract void addValue(int column, @Nullable Object value);

  void startRow() {
    rowStart = size;
  }

  final void discardRow() {
    size = rowStart;
  }

  /** Adds what follows the last row. */
  void finish() {}
}
