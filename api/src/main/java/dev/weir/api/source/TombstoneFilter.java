package dev.weir.api.source;

/**
 * An optional interface for a filter's predicate or a route's condition. A tombstone has no record
 * to test, so it passes every condition that does not implement this.
 */
public interface TombstoneFilter {
  /** Decides from the message's position, key and headers. Called by workers; never throws. */
  boolean keepsTombstone(Meta tombstone);

  /** Whether a tombstone passes {@code condition}, whatever its class. */
  static boolean passes(Object condition, Meta tombstone) {
    return !(condition instanceof TombstoneFilter filter) || filter.keepsTombstone(tombstone);
  }
}
