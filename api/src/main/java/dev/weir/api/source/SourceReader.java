package dev.weir.api.source;

import dev.weir.api.error.WeirException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One worker's share of a source. Only that worker calls it. A failure is a {@link WeirException};
 * after a retryable one the engine closes the reader and opens another. A reader whose client
 * retries for ever in silence must notice, and throw.
 */
public interface SourceReader extends AutoCloseable {
  /**
   * Returns the next payloads of one lane, or null if none came within {@code maxWait}.
   *
   * <p>Only lanes that are {@code wanted} give data; the others are paused. The engine keeps
   * calling while it wants nothing, so that the reader can stay in its group.
   */
  @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait);

  /**
   * Records that everything before these offsets is delivered, and returns once that is durable.
   * Each is a batch's {@link PolledBatch#nextOffset()} or a payload's {@link Payload#offset()}, in
   * a lane that this reader still holds.
   *
   * @return false if the commit must be tried again later, as during a rebalance
   */
  boolean commit(Map<Lane, Long> nextOffsets);

  /** Whether a lane's commit waits for the lanes before it, so that one stalled lane stalls all. */
  default boolean commitsLanesInOrder() {
    return false;
  }

  /**
   * Whether the server sends only so far ahead of the commits, which must then be cheap. The engine
   * commits after each delivery and not by the clock. It polls without a wait, so the reader calls
   * {@link LaneListener#wake()} when something comes. A commit may undo {@link #isExhausted()}.
   */
  default boolean hasWindow() {
    return false;
  }

  /** Whether the server may be waiting for a commit, so that batches must not linger. */
  default boolean awaitsCommit() {
    return false;
  }

  /** Whether a finite source has returned all that it ever will. */
  boolean isExhausted();

  /** Commits nothing, does not call the {@link LaneListener}, and takes a few seconds at most. */
  @Override
  void close();
}
