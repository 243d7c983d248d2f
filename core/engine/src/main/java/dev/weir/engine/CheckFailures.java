package dev.weir.engine;

import dev.weir.api.error.WeirException;
import dev.weir.engine.plan.Mode;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Collects the failures of a run in {@link Mode#CHECK}, which reports all of them at once. */
final class CheckFailures {
  private final NavigableMap<Integer, WeirException> byCall = new TreeMap<>();

  /** {@code call} is the call's number in order of starting, so the report has a stable order. */
  void add(int call, WeirException failure) {
    byCall.put(call, failure);
  }

  boolean isEmpty() {
    return byCall.isEmpty();
  }

  /** The first failure, which carries the others as suppressed exceptions. */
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
