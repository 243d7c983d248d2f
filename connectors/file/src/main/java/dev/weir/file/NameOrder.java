package dev.weir.file;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sorts paths by their characters, except that numbers sort by value: 9 is before 10. */
final class NameOrder {
  private static final Pattern NUMBER = Pattern.compile("0*(\\d+)");
  private static final Pattern LETTER_OR_DIGIT = Pattern.compile("\\p{javaLetterOrDigit}");

  private NameOrder() {}

  static List<Path> sort(Collection<Path> paths) {
    List<Path> sorted = new ArrayList<>(paths);
    sorted.sort(null);
    // Names of one fixed width may count in hexadecimal or base 32, where 0A comes after 09.
    if (paths.stream().map(NameOrder::shapeOf).distinct().limit(2).count() > 1) {
      Map<Path, String> keys = new HashMap<>();
      sorted.sort(Comparator.comparing(path -> keys.computeIfAbsent(path, NameOrder::sortKey)));
    }
    return sorted;
  }

  private static String shapeOf(Path path) {
    return LETTER_OR_DIGIT.matcher(path.toString()).replaceAll("0");
  }

  /** Puts each number's length before it. The 0 keeps its order among the other characters. */
  private static String sortKey(Path path) {
    return NUMBER
        .matcher(path.toString())
        .replaceAll(
            number -> Matcher.quoteReplacement("0" + (char) number.group(1).length()) + "$1");
  }
}
