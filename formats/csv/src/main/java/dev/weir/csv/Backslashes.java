package dev.weir.csv;

/** The escapes in the text exports of MySQL and PostgreSQL. */
final class Backslashes {
  static final byte BACKSLASH = '\\';

  private Backslashes() {}

  static boolean isNullMarker(byte[] bytes, int from, int to) {
    return to - from == 2 && bytes[from] == BACKSLASH && bytes[from + 1] == 'N';
  }

  /** What a backslash and this byte stand for. Neither database writes octal or hexadecimal. */
  static byte unescape(byte escaped) {
    return switch (escaped) {
      case '0' -> 0;
      case 'b' -> '\b';
      case 'f' -> '\f';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'v' -> 0x0B;
      case 'Z' -> 0x1A;
      default -> escaped;
    };
  }
}
