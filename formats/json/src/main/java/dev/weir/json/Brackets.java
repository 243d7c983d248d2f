package dev.weir.json;

/**
 * Follows the brackets and quotes of one record, byte by byte, to find where it ends. Whether it is
 * good JSON is the reader's to say.
 */
final class Brackets {
  private final long firstColumn;
  private long column;
  private boolean atLineStart;

  private long depth;

  /** A bit for each of the innermost open brackets, set for an array and where it is not known. */
  private long arrays;

  private boolean inText;
  private boolean escaped;
  private int lastSign;
  private int signBeforeLast;

  /** Whether it lists objects on lines that are not indented, as GeoJSON often does. */
  private boolean hasUnindentedList;

  /**
   * @param column of the record's first byte
   */
  Brackets(long column) {
    this.firstColumn = column;
    this.column = column;
  }

  static boolean isSpace(int sign) {
    return sign == ' ' || sign == '\n' || sign == '\r' || sign == '\t';
  }

  boolean areOpen() {
    return depth > 0;
  }

  boolean inText() {
    return inText;
  }

  boolean expectValue() {
    return lastSign == ':' || lastSign == '[' || (lastSign == ',' && (arrays & 1) == 1);
  }

  /** Whether this next byte can only begin another record, so that this one was cut short. */
  boolean areCutBy(int sign) {
    return isUnindentedObject(sign) && !expectValue() && !hasUnindentedList;
  }

  void take(int sign) {
    hasUnindentedList |=
        isUnindentedObject(sign) && expectValue() && lastSign == ',' && signBeforeLast == '}';
    column = sign == '\n' ? 0 : column + 1;
    atLineStart = sign == '\n' || (atLineStart && isSpace(sign));
    if (inText) {
      // Text has no line feeds, so a missing quote costs no more than its line.
      inText = sign != '\n' && (escaped || sign != '"');
      escaped = inText && !escaped && sign == '\\';
    } else if (!isSpace(sign)) {
      takeSign(sign);
    }
  }

  private void takeSign(int sign) {
    signBeforeLast = lastSign;
    lastSign = sign;
    inText = sign == '"';
    if (sign == '{' || sign == '[') {
      depth++;
      arrays = arrays << 1 | (sign == '[' ? 1 : 0);
    } else if (sign == '}' || sign == ']') {
      depth--;
      arrays = arrays >>> 1 | Long.MIN_VALUE;
    }
  }

  private boolean isUnindentedObject(int sign) {
    return sign == '{' && atLineStart && column <= firstColumn;
  }
}
