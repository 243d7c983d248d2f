package dev.weir.api.source;

import java.util.Map;
import java.util.Set;

/**
 * Tells the engine about a rebalance. A reader calls it from within {@link SourceReader#poll}, and
 * returns no more payloads of those lanes until they are assigned again. No method throws.
 */
public interface LaneListener {
  /**
   * The lanes are about to be revoked. Blocks until what was read from them is delivered, up to the
   * drain timeout, and returns the offsets that the reader should commit before releasing them.
   */
  Map<Lane, Long> revoking(Set<Lane> lanes);

  /** The lanes already belong to someone else, so nothing more may be committed for them. */
  void lost(Set<Lane> lanes);

  /**
   * Makes the worker poll again soon. Any thread may call it. The engine polls a source that has
   * {@link Source#replies()} without waiting, so its reader calls this when a request arrives.
   */
  default void wake() {}
}
