package dev.weir.engine.checkpoint;

import dev.weir.api.error.WeirException;
import org.jspecify.annotations.Nullable;

/** A lane's offset cannot move any further, because one of its records will not be delivered. */
public record Stall(WeirException cause, long sinceNanos) {
  /** The older of two stalls, either of which may be missing. */
  public static @Nullable Stall older(@Nullable Stall one, @Nullable Stall other) {
    return one == null || (other != null && other.sinceNanos < one.sinceNanos) ? other : one;
  }
}
