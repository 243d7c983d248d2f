package dev.weir.cli;

import java.util.ArrayList;
import java.util.List;

/** Lines of aligned columns. */
final class TextTable {
  private final List<StringBuilder> lines = new ArrayList<>();

  /** Adds a column, from its heading down. */
  void add(List<String> cells) {
    int width = cells.stream().mapToInt(TextTable::length).max().orElse(0);
    for (int i = 0; i < cells.size(); i++) {
      if (i == lines.size()) {
        lines.add(new StringBuilder());
      }
      lines.get(i).append(cells.get(i)).repeat(' ', width - length(cells.get(i)) + 2);
    }
  }

  List<String> lines() {
    return lines.stream().map(line -> line.toString().stripTrailing()).toList();
  }

  static int length(String text) {
    return text.codePointCount(0, text.length());
  }
}
