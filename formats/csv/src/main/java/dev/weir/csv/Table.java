package dev.weir.csv;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A row that may be a header, and those of the rows below it that have its width. */
record Table(TopRow head, List<TopRow> rows) {
  /** Whether a word stands above a column of numbers, or of dates. A preamble mixes the two. */
  boolean namesValues() {
    return IntStream.range(0, head.width())
        .anyMatch(i -> kindOfHead(i) == CellKind.WORD && kindOfColumn(i).isValue() && !isMixed(i));
  }

  /**
   * Whether the head may be a record: it has a number or a date, and is not unlike its rows in each
   * such column and in two at least. So {@code country,2024,2025} above amounts is none.
   */
  boolean headMayBeRecord() {
    if (IntStream.range(0, head.width()).noneMatch(i -> kindOfHead(i).isValue())) {
      return false;
    }
    int unlike = 0;
    for (int i = 0; i < head.width(); i++) {
      CellKind top = kindOfHead(i);
      CellKind below = kindOfColumn(i);
      boolean isAlike = top == below || (top == CellKind.NUMBER && below == CellKind.YEAR);
      if (isAlike && top.isValue()) {
        return true;
      }
      unlike += isAlike || top == CellKind.EMPTY || below == CellKind.EMPTY ? 0 : 1;
    }
    return unlike < 2;
  }

  private boolean isMixed(int column) {
    return kinds(column).anyMatch(CellKind.NUMBER::equals)
        && kinds(column).anyMatch(CellKind.CODE::equals);
  }

  private Stream<CellKind> kinds(int column) {
    return rows.stream().map(row -> CellKind.of(row.cells().get(column)));
  }

  private CellKind kindOfHead(int column) {
    return CellKind.of(head.cells().get(column));
  }

  /** That of most of its cells that are not empty. */
  private CellKind kindOfColumn(int column) {
    return kinds(column)
        .filter(kind -> kind != CellKind.EMPTY)
        .collect(groupingBy(kind -> kind, TreeMap::new, counting()))
        .reversed()
        .entrySet()
        .stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(CellKind.EMPTY);
  }
}
