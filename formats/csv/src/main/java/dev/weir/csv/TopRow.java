package dev.weir.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.format.Spaces;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.type.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * A row near the top of an input, as one delimiter splits it.
 *
 * @param cells stripped; only one if the row's quoting is wrong for this delimiter
 */
record TopRow(Frame frame, byte delimiter, List<String> cells, boolean wellQuoted) {
  static TopRow of(Frame frame, byte delimiter, Cells splitter) {
    splitter.pointAt(frame.bytes());
    if (splitter.split(delimiter) != null) {
      return new TopRow(frame, delimiter, List.of(textOf(frame)), false);
    }
    List<String> cells = new ArrayList<>();
    for (int i = 0; i < Math.min(splitter.count(), Cells.MAX_COUNT); i++) {
      cells.add(Spaces.strip(splitter.lenientText(i)));
    }
    return new TopRow(frame, delimiter, cells, true);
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

  /** The number of cells that are not empty. */
  long filled() {
    return cells.stream().filter(cell -> !cell.isEmpty()).count();
  }

  /** Whether it is no note, and has several cells with none empty between them. */
  boolean isFull() {
    return width() > 1 && filled() == width() && !isNote();
  }

  /**
   * Whether it is written like text about a table: a comment, a label and its value, or a title
   * that a spreadsheet has padded with delimiters.
   */
  boolean isNote() {
    String first = cells.getFirst();
    return first.startsWith("#")
        || (first.endsWith(":") && !cells.get(width() - 1).endsWith(":"))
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
    return row.cells.size() >= width() && row.width() <= width();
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
