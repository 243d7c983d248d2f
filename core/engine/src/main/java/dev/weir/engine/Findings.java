package dev.weir.engine;

import dev.weir.api.error.WeirException;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;

/** What has failed in a check, which goes on to find all of it. */
final class Findings {
  private final NavigableMap<Integer, WeirException> byCall = new TreeMap<>();

  /** {@code call} counts the calls in the order in which they began, whichever ends first. */
  void add(int call, WeirException failure) {
    byCall.put(call, failure);
  }

  boolean isEmpty() {
    return byCall.isEmpty();
  }

  /** The first finding, which carries the others as suppressed exceptions. */
  WeirException takeAll() {
    WeirException first = byCall.pollFirstEntry().getValue();
    // Two sinks may throw one instance, which cannot suppress itself.
    byCall.values().removeIf(first::equals);
    for (WeirException other : byCall.values()) {
      first.addSuppressed(other);
      Arrays.stream(other.getSuppressed()).forEach(first::addSuppressed);
    }
    byCall.clear();
    return first;
  }
}
