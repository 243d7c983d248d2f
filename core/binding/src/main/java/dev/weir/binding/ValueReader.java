package dev.weir.binding;

import org.jspecify.annotations.Nullable;

/** Reads one value from a cursor. One that only skips gives null. */
@FunctionalInterface
interface ValueReader<C> {
  /**
   * @param depth how many recursive references lead here
   */
  @Nullable Object read(C cursor, int depth);
}
