package dev.weir.csv;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Delimiters, and the padding around cells. */
final class Delimiters {
  static final byte COMMA = ',';
  static final byte SEMICOLON = ';';
  static final byte TAB = '\t';
  static final byte QUOTE = '"';

  /** Matches any of {@link #COMMON}, until the delimiter has been detected. */
  static final byte UNKNOWN = 0;

  /** The delimiters that are detected. A tie goes to the earlier, which is rarer inside names. */
  static final String COMMON = "\t;|,";

  private static final Pattern SEP_LINE = Pattern.compile("(?i)sep=(.)(?:\\1| )*+");

  private Delimiters() {}

  static byte of(CsvSettings settings, byte otherwise) {
    String delimiter = settings.delimiter();
    return delimiter == null ? otherwise : (byte) delimiter.charAt(0);
  }

  static boolean isAllowed(int character) {
    return character > UNKNOWN
        && character < 0x7F
        && !Character.isLetterOrDigit(character)
        && "\"\r\n".indexOf(character) < 0;
  }

  static boolean matches(byte found, byte delimiter) {
    return delimiter == UNKNOWN ? COMMON.indexOf(found) >= 0 : found == delimiter;
  }

  /** Whether the byte is white space around a cell. */
  static boolean isPadding(byte found, byte delimiter) {
    return (found == ' ' || found == TAB) && !matches(found, delimiter);
  }

  /** Whether the line has nothing but delimiters and padding. */
  static boolean isEmptyRow(String line, byte delimiter) {
    return line.chars()
        .allMatch(
            c -> c < 0x7F && (matches((byte) c, delimiter) || isPadding((byte) c, delimiter)));
  }

  /** The delimiter that a line such as Excel's {@code sep=;} states, or else UNKNOWN. */
  static byte ofSepLine(String line) {
    Matcher hint = SEP_LINE.matcher(line.replace("\"", ""));
    return hint.matches() && isAllowed(hint.group(1).charAt(0))
        ? (byte) hint.group(1).charAt(0)
        : UNKNOWN;
  }

  static String formatName(byte delimiter) {
    return delimiter == TAB ? "tsv" : "csv";
  }
}
