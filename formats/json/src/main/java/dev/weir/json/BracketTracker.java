package dev.weir.json;

/**
 * Tracks the brackets and quotes of one record, byte by byte, to find where it ends. It does not
 * validate the JSON; the reader does.
 */
final class BracketTracker {
  private final long firstColumn;
  private long column;
  private boolean atLineStart;

  private long depth;

  /** A bit for each of the 64 innermost open brackets: set for an array, or if it is unknown. */
  private long arrays;

  private boolean inString;
  private boolean escaped;

  // The last two bytes outside strings that are not white space.
  private int last;
  private int beforeLast;

  /** Whether the record lists objects on lines that are not indented, as GeoJSON often does. */
  private boolean hasUnindentedList;

  /** {@code column} is that of the record's first byte. */
  BracketTracker(long column) {
    this.firstColumn = column;
    this.column = column;
  }

  static boolean isSpace(int next) {
    return next == ' ' || next == '\n' || next == '\r' || next == '\t';
  }

  boolean isOpen() {
    return depth > 0;
  }

  boolean inString() {
    return inString;
  }

  boolean expectsValue() {
    return last == ':' || last == '[' || (last == ',' && (arrays & 1) == 1);
  }

  /** Whether the next byte can only begin another record, so that this one is truncated. */
  boolean isTruncatedBy(int next) {
    return isUnindentedObject(next) && !expectsValue() && !hasUnindentedList;
  }

  void accept(int next) {
    hasUnindentedList |=
        isUnindentedObject(next) && expectsValue() && last == ',' && beforeLast == '}';
    column = next == '\n' ? 0 : column + 1;
    atLineStart = next == '\n' || (atLineStart && isSpace(next));
    if (inString) {
      // A string cannot contain a line feed, so a missing quote affects only its own line.
      inString = next != '\n' && (escaped || next != '"');
      escaped = inString && !escaped && next == '\\';
    } else if (!isSpace(next)) {
      acceptOutsideString(next);
    }
  }

  private void acceptOutsideString(int next) {
    beforeLast = last;
    last = next;
    inString = next == '"';
    if (next == '{' || next == '[') {
      depth++;
      arrays = arrays << 1 | (next == '[' ? 1 : 0);
    } else if (next == '}' || next == ']') {
      depth--;
      arrays = arrays >>> 1 | Long.MIN_VALUE;
    }
  }

  private boolean isUnindentedObject(int next) {
    return next == '{' && atLineStart && column <= firstColumn;
  }
}
