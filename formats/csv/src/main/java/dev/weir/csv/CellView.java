package dev.weir.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/**
 * A cell's bytes as characters, so that numbers and times are read without making a string. They
 * are its text only if that is ASCII without escapes; {@link #toString} is always its text.
 */
record CellView(CsvCursor cells, int cell) implements CharSequence {
  @Override
  public int length() {
    return cells.end(cell) - cells.start(cell);
  }

  @Override
  public char charAt(int index) {
    return (char) (cells.bytes()[cells.start(cell) + index] & 0xFF);
  }

  @Override
  public CharSequence subSequence(int from, int to) {
    return new String(cells.bytes(), cells.start(cell) + from, to - from, ISO_8859_1);
  }

  @Override
  public String toString() {
    return cells.text(cell);
  }
}
