package dev.weir.csv;

import static dev.weir.csv.Delimiters.QUOTE;

import dev.weir.api.error.WeirException;
import dev.weir.api.format.OutputBuffer;
import dev.weir.api.type.FieldNames;
import dev.weir.toolkit.framing.ByteSearch;
import dev.weir.toolkit.framing.Encodings;
import dev.weir.toolkit.text.ValueText;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes values as cells, so that they are read back as they were. */
final class CellWriter {
  private static final String FORMULA_STARTS = "=+-@\t\r";

  /** Untyped columns hold numbers as text. A negative one must not be escaped as a formula. */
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
    for (int i = 0; i < columns.size(); i++) {
      if (i > 0) {
        out.write(delimiter);
      }
      writeCell(escapeFormula(columns.asList().get(i)), true);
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
        writeCell(textOf(value), columns.size() == 1);
      }
    } catch (WeirException failure) {
      throw failure.within(columns.asList().get(index));
    }
  }

  private String textOf(Object value) {
    if (value instanceof String text) {
      return escapeFormula(text);
    }
    String text = ValueText.of(value);
    return writesDecimalCommas && value instanceof Number ? text.replace('.', ',') : text;
  }

  private String escapeFormula(String text) {
    boolean looksLikeFormula =
        escapesFormulas
            && !text.isEmpty()
            && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0
            && !NEGATIVE_NUMBER.matcher(text).matches();
    return looksLikeFormula ? "'" + text : text;
  }

  /**
   * @param showsDelimiter whether readers detect the delimiter from this cell's line, so that all
   *     common delimiters need quotes
   */
  private void writeCell(String text, boolean showsDelimiter) {
    byte[] bytes = Encodings.encode(text);
    if (needsQuotes(bytes, showsDelimiter) || text.startsWith("\uFEFF")) {
      writeInQuotes(bytes);
    } else {
      out.write(bytes);
    }
  }

  /** Quotes each part between the text's own quotes separately, which doubles those quotes. */
  private void writeInQuotes(byte[] text) {
    int from = 0;
    do {
      out.write(QUOTE);
      int quote = ByteSearch.find(QUOTE, text, from, text.length);
      out.write(text, from, quote - from);
      out.write(QUOTE);
      from = quote + 1;
    } while (from <= text.length);
  }

  private boolean needsQuotes(byte[] text, boolean showsDelimiter) {
    int end = text.length;
    return end == 0
        || ByteSearch.findBreakOr(delimiter, text, 0, end) < end
        || ByteSearch.find(QUOTE, text, 0, end) < end
        || (showsDelimiter && hasCommonDelimiter(text))
        || Delimiters.isPadding(text[0], delimiter)
        || Delimiters.isPadding(text[end - 1], delimiter);
  }

  private static boolean hasCommonDelimiter(byte[] text) {
    for (byte found : text) {
      if (Delimiters.matches(found, Delimiters.UNKNOWN)) {
        return true;
      }
    }
    return false;
  }
}
