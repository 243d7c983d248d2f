package dev.weir.csv;

import dev.weir.api.error.WeirException;
import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.ValueText;
import dev.weir.api.source.Encodings;
import dev.weir.api.type.FieldNames;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes values as cells, so that they are read back as they were. */
final class CellWriter {
  private static final String FORMULA_STARTS = "=+-@\t\r";

  /** Columns that were given no type hold their numbers as text, and these must stay numbers. */
  private static final Pattern NEGATIVE_NUMBER =
      Pattern.compile("-[.,]?\\d[\\d.,]*+(?:[eE][+-]?\\d++)?");

  private final OutputBuffer out;
  private final byte delimiter;
  private final boolean escapesFormulas;
  private final boolean writesDecimalCommas;

  CellWriter(OutputBuffer out, byte delimiter, CsvSettings settings) {
    this.out = out;
    this.delimiter = delimiter;
    this.escapesFormulas = settings.escapeFormulas();
    this.writesDecimalCommas = ",".equals(settings.decimalSeparator());
  }

  static String inQuotes(String text) {
    return '"' + text.replace("\"", "\"\"") + '"';
  }

  /** Writes a whole line. */
  void writeHeader(FieldNames columns) {
    for (int i = 0; i < columns.asList().size(); i++) {
      if (i > 0) {
        out.write(delimiter);
      }
      writeCell(defused(columns.asList().get(i)), true);
    }
    out.write('\n');
  }

  /** Writes a column's cell, and the delimiter before it. */
  void write(FieldNames columns, int index, @Nullable Object value) {
    if (index > 0) {
      out.write(delimiter);
    }
    try {
      if (value != null) {
        writeCell(textOf(value), columns.asList().size() == 1);
      }
    } catch (WeirException failure) {
      throw failure.within(columns.asList().get(index));
    }
  }

  private String textOf(Object value) {
    if (value instanceof String text) {
      return defused(text);
    }
    String text = ValueText.of(value);
    return writesDecimalCommas && value instanceof Number ? text.replace('.', ',') : text;
  }

  private String defused(String text) {
    boolean looksLikeFormula =
        escapesFormulas
            && !text.isEmpty()
            && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0
            && !NEGATIVE_NUMBER.matcher(text).matches();
    return looksLikeFormula ? "'" + text : text;
  }

  /**
   * @param showsDelimiter whether readers will tell the delimiter from this cell's line
   */
  private void writeCell(String text, boolean showsDelimiter) {
    byte[] bytes = Encodings.encode(text);
    out.write(
        needsQuotes(bytes, showsDelimiter) || text.startsWith("\uFEFF")
            ? Encodings.encode(inQuotes(text))
            : bytes);
  }

  private boolean needsQuotes(byte[] text, boolean showsDelimiter) {
    for (byte found : text) {
      if (found == delimiter
          || found == Delimiters.QUOTE
          || found == '\n'
          || found == '\r'
          || (showsDelimiter && Delimiters.matches(found, Delimiters.UNKNOWN))) {
        return true;
      }
    }
    return text.length == 0
        || Delimiters.isPadding(text[0], delimiter)
        || Delimiters.isPadding(text[text.length - 1], delimiter);
  }
}
