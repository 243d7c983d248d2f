package dev.weir.api.source;

/**
 * What a filter's predicate, or a route's condition, may also implement. A tombstone has no record
 * to test, so it passes every condition that does not.
 */
public interface TombstoneFilter {
  /** Judges by the message's position, key and headers. Called by workers; never throws. */
  boolean keepsTombstone(Meta tombstone);

  /** Whether a tombstone passes {@code condition}, whatever its class. */
  static boolean passes(Object condition, Meta tombstone) {
    return !(condition instanceof TombstoneFilter filter) || filter.keepsTombstone(tombstone);
  }
}
