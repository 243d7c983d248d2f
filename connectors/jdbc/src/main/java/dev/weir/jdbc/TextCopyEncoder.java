package dev.weir.jdbc;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes rows in the text format of COPY, which works for every type. */
final class TextCopyEncoder extends CopyEncoder {
  TextCopyEncoder(List<JdbcColumn> columns) {
    super(columns);
  }

  @Override
  String format() {
    return "text";
  }

  @Override
  void addValue(int column, @Nullable Object value) {
    Object parameter = columns[column].parameter(value);
    if (parameter == null) {
      reserve(2);
      addEscape('N');
    } else {
      addText(SqlText.ofValue(parameter));
    }
    bytes[size++] = (byte) (column == columns.length - 1 ? '\n' : '\t');
  }

  private void addText(String text) {
    if (addIfPlain(text)) {
      return;
    }
    byte[] encoded = encode(text);
    reserve(Math.multiplyExact(2, encoded.length));
    for (byte each : encoded) {
      switch (each) {
        case '\\' -> addEscape('\\');
        case '\t' -> addEscape('t');
        case '\n' -> addEscape('n');
        case '\r' -> addEscape('r');
        default -> bytes[size++] = each;
      }
    }
  }

  private void addEscape(char letter) {
    bytes[size++] = '\\';
    bytes[size++] = (byte) letter;
  }
}
