package dev.weir.cli;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Aligned columns, with one line for each of a list of items. */
final class TextTable<T> {
  private final List<T> items;
  private final List<StringBuilder> lines;

  TextTable(List<T> items) {
    this.items = items;
    this.lines = Stream.generate(StringBuilder::new).limit(items.size() + 1L).toList();
  }

  TextTable<T> column(String heading, Function<T, String> cell) {
    List<String> cells = Stream.concat(Stream.of(heading), items.stream().map(cell)).toList();
    int width = cells.stream().mapToInt(TextTable::length).max().orElse(0);
    for (int i = 0; i < cells.size(); i++) {
      lines.get(i).append(cells.get(i)).repeat(' ', width - length(cells.get(i)) + 2);
    }
    return this;
  }

  /** The headings, and then the items. */
  List<String> lines() {
    return lines.stream().map(line -> line.toString().stripTrailing()).toList();
  }

  static int length(String text) {
    return text.codePointCount(0, text.length());
  }
}
