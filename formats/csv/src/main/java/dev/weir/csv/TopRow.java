package dev.weir.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.source.Framing.Frame;
import dev.weir.api.type.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A row near the top of an input, as one delimiter splits it.
 *
 * @param cells stripped; only one if the row's quoting is wrong for this delimiter
 */
record TopRow(Frame frame, byte delimiter, List<String> cells, boolean wellQuoted) {
  private static final int YEAR_DIGITS = 4;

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

  /** The cells up to the last that is not empty. */
  List<String> names() {
    int width = cells.size();
    while (width > 0 && cells.get(width - 1).isEmpty()) {
      width--;
    }
    return List.copyOf(cells.subList(0, width));
  }

  /** With the empty names at the end that have values below, unless most names are empty. */
  List<String> namesAbove(TopRow row) {
    int width = row.names().size();
    boolean isMostlyNamed = 2 * cells.stream().filter(String::isEmpty).count() < cells.size();
    return isMostlyNamed && width > names().size() && width <= cells.size()
        ? List.copyOf(cells.subList(0, width))
        : names();
  }

  boolean isComment() {
    return cells.getFirst().startsWith("#");
  }

  /** Whether the other row has the cells that this one would name. */
  boolean fits(TopRow row) {
    int width = names().size();
    return row.cells.size() >= width && row.names().size() <= width;
  }

  /** Whether a cell is a number or a date. A year may well name a column. */
  boolean hasValues() {
    return cells.stream().anyMatch(TopRow::isValue);
  }

  /** Whether a word of this row stands above a number or a date of the other. */
  boolean namesNumberIn(TopRow row) {
    return IntStream.range(0, Math.min(cells.size(), row.cells.size()))
        .anyMatch(i -> hasLetters(cells.get(i)) && isNumeric(row.cells.get(i)));
  }

  boolean hasOnlyValues() {
    return names().stream().allMatch(TopRow::isValue);
  }

  boolean hasAll(Collection<String> wanted) {
    return loosely(cells).containsAll(loosely(wanted));
  }

  boolean spells(List<String> wanted) {
    return Field.bindingName(cells.getFirst()).equals(Field.bindingName(wanted.getFirst()))
        && loosely(names()).equals(loosely(wanted));
  }

  private static List<String> loosely(Collection<String> names) {
    return names.stream().map(Field::bindingName).toList();
  }

  private static boolean isValue(String cell) {
    boolean isYear = cell.length() == YEAR_DIGITS && cell.chars().allMatch(Character::isDigit);
    return !isYear && isNumeric(cell);
  }

  private static boolean isNumeric(String cell) {
    return cell.chars().anyMatch(Character::isDigit) && !hasLetters(cell);
  }

  private static boolean hasLetters(String cell) {
    return cell.codePoints().anyMatch(Character::isLetter);
  }
}
