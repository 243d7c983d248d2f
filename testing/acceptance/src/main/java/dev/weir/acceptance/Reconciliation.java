package dev.weir.acceptance;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Compares the records in a destination with those expected there. Each record is a line with all
 * its values, so one that arrives changed is both lost and unexpected.
 */
public record Reconciliation(
    String destination, int expected, List<String> lost, List<String> unexpected, int duplicates) {

  public static Reconciliation of(
      String destination, Collection<String> expected, List<String> found) {
    Set<String> wanted = new HashSet<>(expected);
    Set<String> distinct = new HashSet<>(found);
    return new Reconciliation(
        destination,
        wanted.size(),
        expected.stream().filter(line -> !distinct.contains(line)).toList(),
        distinct.stream().filter(line -> !wanted.contains(line)).sorted().toList(),
        found.size() - distinct.size());
  }

  /** False if no records were expected, since such a comparison proves nothing. */
  public boolean matches() {
    return expected > 0 && lost.isEmpty() && unexpected.isEmpty();
  }
}
