package dev.weir.clickhouse;

/** Quotes and unquotes identifiers and string literals for ClickHouse. */
final class SqlQuoting {
  private SqlQuoting() {}

  static String identifier(String name) {
    return quote(name, "`");
  }

  static String literal(String text) {
    return quote(text, "'");
  }

  /** The position after the quoted word that opens at {@code start}. */
  static int endOfQuoted(String text, int start) {
    int at = start + 1;
    while (text.charAt(at) != text.charAt(start)) {
      at += text.charAt(at) == '\\' ? 2 : 1;
    }
    return at + 1;
  }

  /** Removes a word's quotes and escapes, if it has any. */
  static String unquote(String word) {
    if (!isQuote(word.charAt(0))) {
      return word;
    }
    StringBuilder text = new StringBuilder();
    int at = 1;
    while (at < word.length() - 1) {
      char character = word.charAt(at++);
      if (character == '\\') {
        character = word.charAt(at++);
        int control = "0bfnrt".indexOf(character);
        character = control < 0 ? character : "\0\b\f\n\r\t".charAt(control);
      }
      text.append(character);
    }
    return text.toString();
  }

  static boolean isQuote(char character) {
    return character == '\'' || character == '`';
  }

  private static String quote(String text, String mark) {
    return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark;
  }
}
