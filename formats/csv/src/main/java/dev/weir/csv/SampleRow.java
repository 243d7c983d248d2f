package dev.weir.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.format.Spellings;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.type.Field;
import java.util.Collection;
import java.util.List;

/**
 * A row near the top of an input, as one delimiter splits it.
 *
 * @param cells stripped; only one if the row's quoting is wrong for this delimiter
 */
record SampleRow(
    Frame frame, byte delimiter, List<String> cells, boolean wellQuoted, boolean followsEmptyRow) {
  static SampleRow of(Frame frame, byte delimiter, boolean followsEmptyRow, CsvCursor cursor) {
    cursor.pointAt(frame.bytes());
    boolean wellQuoted = cursor.split(delimiter) == null;
    List<String> cells =
        wellQuoted ? cursor.lenientTexts().map(Spellings::strip).toList() : List.of(textOf(frame));
    return new SampleRow(frame, delimiter, cells, wellQuoted, followsEmptyRow);
  }

  static String textOf(Frame frame) {
    return new String(frame.bytes().array(), UTF_8);
  }

  /** The number of cells up to the last that is not empty. */
  int width() {
    int width = cells.size();
    while (width > 0 && cells.get(width - 1).isEmpty()) {
      width--;
    }
    return width;
  }

  long filled() {
    return cells.stream().filter(cell -> !cell.isEmpty()).count();
  }

  /** Whether this row is a note, or would be a single cell with the other row's delimiter. */
  boolean isTitleOf(SampleRow row) {
    return isNote() || width() == 1 || delimiter != row.delimiter;
  }

  boolean isWiderThan(SampleRow row) {
    return row.isTitleOf(this) || width() > row.width() || filled() > row.filled();
  }

  /** True for {@code # a comment}, {@code Label:;value} and {@code Padded title;;}. */
  boolean isNote() {
    return (cells.getFirst().startsWith("#") && cells.getFirst().contains(" "))
        || (cells.getFirst().endsWith(":") && !cells.get(width() - 1).endsWith(":"))
        || (width() == 1 && cells.size() > 1);
  }

  /**
   * The column names if this row is the header. Empty cells at its end are columns only if the next
   * row has values there and most cells of this row are named.
   */
  List<String> namesAbove(SampleRow row) {
    boolean isMostlyNamed = 2 * filled() > cells.size();
    boolean takesMore = isMostlyNamed && row.width() > width() && row.width() <= cells.size();
    return List.copyOf(cells.subList(0, takesMore ? row.width() : width()));
  }

  /** Whether the row could be a record below this header: a cell for each name, and no more. */
  boolean fits(SampleRow row) {
    return (row.delimiter == delimiter || row.cells.size() == 1)
        && row.cells.size() >= width()
        && row.width() <= width();
  }

  /** The most cells that a record may have: more than the names if this row ends in delimiters. */
  int maxCells(int names) {
    return width() <= names ? Math.max(names, cells.size()) : names;
  }

  boolean containsNames(Collection<String> wanted) {
    return bindingNames(cells).containsAll(bindingNames(wanted));
  }

  boolean equalsNames(List<String> wanted) {
    return Field.bindingName(cells.getFirst()).equals(Field.bindingName(wanted.getFirst()))
        && bindingNames(cells.subList(0, width())).equals(bindingNames(wanted));
  }

  private static List<String> bindingNames(Collection<String> names) {
    return names.stream().map(Field::bindingName).toList();
  }
}
