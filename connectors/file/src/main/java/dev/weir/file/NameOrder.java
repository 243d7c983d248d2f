package dev.weir.file;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/** Sorts paths by their characters, except that numbers sort by value: 9 is before 10. */
final class NameOrder {
  private NameOrder() {}

  /** A path with its text, so that it is decoded once. */
  private record Named(Path path, String text) implements Comparable<Named> {
    @Override
    public int compareTo(Named other) {
      int order = compare(text, other.text);
      return order != 0 ? order : path.compareTo(other.path);
    }
  }

  static List<Path> sort(Collection<Path> paths) {
    // Names of one fixed width may count in hexadecimal or base 32, where 0A comes after 09.
    if (paths.stream().map(NameOrder::shapeOf).distinct().limit(2).count() == 1) {
      return paths.stream().sorted().toList();
    }
    return paths.stream()
        .map(path -> new Named(path, path.toString()))
        .sorted()
        .map(Named::path)
        .toList();
  }

  private static String shapeOf(Path path) {
    char[] characters = path.toString().toCharArray();
    for (int i = 0; i < characters.length; i++) {
      characters[i] = Character.isLetterOrDigit(characters[i]) ? '0' : characters[i];
    }
    return new String(characters);
  }

  private static int compare(String one, String other) {
    int i = 0;
    int j = 0;
    while (i < one.length() && j < other.length()) {
      if (isDigit(one, i) && isDigit(other, j)) {
        i = skipZeros(one, i);
        j = skipZeros(other, j);
        int firstDifference = 0;
        for (; isDigit(one, i) && isDigit(other, j); i++, j++) {
          firstDifference =
              firstDifference != 0 ? firstDifference : one.charAt(i) - other.charAt(j);
        }
        int byLength = Boolean.compare(isDigit(one, i), isDigit(other, j));
        if (byLength != 0 || firstDifference != 0) {
          return byLength != 0 ? byLength : firstDifference;
        }
      } else if (one.charAt(i++) != other.charAt(j++)) {
        return one.charAt(i - 1) - other.charAt(j - 1);
      }
    }
    return Integer.compare(one.length() - i, other.length() - j);
  }

  private static int skipZeros(String text, int index) {
    while (isDigit(text, index) && text.charAt(index) == '0') {
      index++;
    }
    return index;
  }

  private static boolean isDigit(String text, int index) {
    return index < text.length() && text.charAt(index) >= '0' && text.charAt(index) <= '9';
  }
}
