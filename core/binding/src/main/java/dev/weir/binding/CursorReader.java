package dev.weir.binding;

import org.jspecify.annotations.Nullable;

/** Reads one value from a cursor. A reader that only skips returns null. */
@FunctionalInterface
interface CursorReader<C> {
  /**
   * @param depth how many recursive references lead here
   */
  @Nullable Object read(C cursor, int depth);
}
