package dev.weir.toolkit.text;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a mistaken one was meant to be. */
public final class Nearest {
  private static final int MAX_LENGTH = 100;
  private static final int MAX_LISTED = 30;

  private Nearest() {}

  /** The known name that is fewest slips away, if any is near enough to have been meant. */
  public static Optional<String> to(String name, Collection<String> known) {
    String written = simplified(name);
    Optional<String> nearest = Optional.empty();
    int fewest = Integer.MAX_VALUE;
    for (String candidate : known) {
      String meant = simplified(candidate);
      int slips = slips(written, meant);
      int shorter = Math.min(written.length(), meant.length());
      boolean near =
          slips <= Math.max(written.length(), meant.length()) / 3
              || (shorter >= 3 && (meant.startsWith(written) || written.startsWith(meant)));
      if (near && slips < fewest) {
        nearest = Optional.of(candidate);
        fewest = slips;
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
   * As {@link #advice}, for the fields of an input. Those of a file that lacks its header are a
   * record's values, so only one that is nearly what was written is ever shown.
   */
  public static String fieldAdvice(String name, Collection<String> fields) {
    return toField(name, fields)
        .map(nearest -> "Did you mean " + nearest + "?")
        .orElse("See the fields with weir preview. If a CSV file has no header, set columns.");
  }

  /** As {@link #to}, but of the fields much longer than the name, only plain words are offered. */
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

  private static String simplified(String name) {
    String start = name.substring(0, Math.min(name.length(), MAX_LENGTH));
    return start.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
  }

  /** The characters to add, remove, replace or swap with a neighbour. */
  private static int slips(String from, String to) {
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
