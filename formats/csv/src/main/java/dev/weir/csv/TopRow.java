package dev.weir.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.format.Spaces;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.type.Field;
import java.util.Collection;
import java.util.List;

/**
 * A row near the top of an input, as one delimiter splits it.
 *
 * @param cells stripped; only one if the row's quoting is wrong for this delimiter
 */
record TopRow(
    Frame frame, byte delimiter, List<String> cells, boolean wellQuoted, boolean followsGap) {
  static TopRow of(Frame frame, byte delimiter, boolean followsGap, Cells splitter) {
    splitter.pointAt(frame.bytes());
    boolean wellQuoted = splitter.split(delimiter) == null;
    List<String> cells =
        wellQuoted ? splitter.lenientTexts().map(Spaces::strip).toList() : List.of(textOf(frame));
    return new TopRow(frame, delimiter, cells, wellQuoted, followsGap);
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

  /** Whether it is a note, or one cell by the other row's delimiter. */
  boolean isTitleOf(TopRow row) {
    return isNote() || width() == 1 || delimiter != row.delimiter;
  }

  boolean isWiderThan(TopRow row) {
    return row.isTitleOf(this) || width() > row.width() || filled() > row.filled();
  }

  /** Whether it is a comment, a label and its value, or a title padded with delimiters. */
  boolean isNote() {
    return (cells.getFirst().startsWith("#") && cells.getFirst().contains(" "))
        || (cells.getFirst().endsWith(":") && !cells.get(width() - 1).endsWith(":"))
        || (width() == 1 && cells.size() > 1);
  }

  /** Its cells as names, with the empty ones at the end that have values below, unless most are. */
  List<String> namesAbove(TopRow row) {
    boolean isMostlyNamed = 2 * filled() > cells.size();
    boolean takesMore = isMostlyNamed && row.width() > width() && row.width() <= cells.size();
    return List.copyOf(cells.subList(0, takesMore ? row.width() : width()));
  }

  /** Whether the other row has the cells that this one would name. */
  boolean fits(TopRow row) {
    return (row.delimiter == delimiter || row.cells.size() == 1)
        && row.cells.size() >= width()
        && row.width() <= width();
  }

  /** Lines may end in delimiters if the header or the first row does. */
  int maxCells(int names) {
    return width() <= names ? Math.max(names, cells.size()) : names;
  }

  boolean hasAll(Collection<String> wanted) {
    return loosely(cells).containsAll(loosely(wanted));
  }

  boolean spells(List<String> wanted) {
    return Field.bindingName(cells.getFirst()).equals(Field.bindingName(wanted.getFirst()))
        && loosely(cells.subList(0, width())).equals(loosely(wanted));
  }

  private static List<String> loosely(Collection<String> names) {
    return names.stream().map(Field::bindingName).toList();
  }
}
