package dev.weir.acceptance;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a destination holds against what it must hold. Each record is a line with all its values, so
 * one that arrives changed is both lost and unexpected.
 */
public record Ledger(
    String destination, int expected, List<String> lost, List<String> unexpected, int duplicates) {

  public static Ledger of(String destination, Collection<String> expected, List<String> found) {
    Set<String> wanted = new HashSet<>(expected);
    Set<String> distinct = new HashSet<>(found);
    return new Ledger(
        destination,
        wanted.size(),
        expected.stream().filter(line -> !distinct.contains(line)).toList(),
        distinct.stream().filter(line -> !wanted.contains(line)).sorted().toList(),
        found.size() - distinct.size());
  }

  /** A ledger that expects nothing proves nothing, and so does not balance. */
  public boolean balances() {
    return expected > 0 && lost.isEmpty() && unexpected.isEmpty();
  }
}
