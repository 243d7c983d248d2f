package dev.weir.toolkit.text;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Suggests the known name that a misspelt name was probably meant to be. */
public final class Nearest {
  private static final int MAX_LENGTH = 100;
  private static final int MAX_LISTED = 30;

  private Nearest() {}

  /** The known name with the smallest edit distance, if any is close enough. */
  public static Optional<String> to(String name, Collection<String> known) {
    String written = normalized(name);
    Optional<String> nearest = Optional.empty();
    int smallest = Integer.MAX_VALUE;
    for (String candidate : known) {
      String meant = normalized(candidate);
      int distance = editDistance(written, meant);
      int shorter = Math.min(written.length(), meant.length());
      boolean near =
          distance <= Math.max(written.length(), meant.length()) / 3
              || (shorter >= 3 && (meant.startsWith(written) || written.startsWith(meant)));
      if (near && distance < smallest) {
        nearest = Optional.of(candidate);
        smallest = distance;
      }
    }
    return nearest;
  }

  /** A sentence that offers the nearest name or, if none is near, the known ones. */
  public static String advice(String name, Collection<String> known) {
    if (known.isEmpty()) {
      return "Remove it.";
    }
    return to(name, known).map(nearest -> "Did you mean " + nearest + "?").orElse(offer(known));
  }

  /**
   * As {@link #advice}, for the fields of an input. It never lists them: if a CSV file has no
   * header, its field names are a record's values.
   */
  public static String fieldAdvice(String name, Collection<String> fields) {
    return toField(name, fields)
        .map(nearest -> "Did you mean " + nearest + "?")
        .orElse("See the fields with weir preview. If a CSV file has no header, set columns.");
  }

  /**
   * As {@link #to}, but a much longer field is offered only if it is a plain word, as it may be a
   * record's value.
   */
  public static Optional<String> toField(String name, Collection<String> fields) {
    return to(
        name,
        fields.stream()
            .filter(field -> field.length() <= name.length() + 2 || field.matches("[\\p{L}_]+"))
            .toList());
  }

  /** A sentence that lists the names. */
  public static String offer(Collection<String> known) {
    String listed = String.join(", ", known.stream().limit(MAX_LISTED).toList());
    return "Use one of: " + listed + (known.size() > MAX_LISTED ? ", ..." : ".");
  }

  private static String normalized(String name) {
    String start = name.substring(0, Math.min(name.length(), MAX_LENGTH));
    return start.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
  }

  /** The number of characters to add, remove, replace or swap with a neighbour. */
  private static int editDistance(String from, String to) {
    int[][] cost = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replaced = cost[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replaced, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[from.length()][to.length()];
  }
}
