package dev.weir.api.source;

import dev.weir.api.error.WeirException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads the lanes that are assigned to one worker. Only that worker calls it. A failure is a {@link
 * WeirException}; after a retryable one the engine closes the reader and opens another. If the
 * client library retries silently for ever, the reader must detect the outage and throw.
 */
public interface SourceReader extends AutoCloseable {
  /**
   * Returns the next payloads of one lane, or null if none arrived within {@code maxWait}.
   *
   * <p>It returns data only of lanes that are {@code wanted}, and pauses the others. The engine
   * keeps polling while it wants no lane, so that the reader can stay in its consumer group.
   */
  @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait);

  /**
   * Records that everything before these offsets is delivered, and blocks until that is durable.
   * Each offset is a batch's {@link PolledBatch#nextOffset()} or a payload's {@link
   * Payload#offset()}, in a lane that is still assigned to this reader.
   *
   * @return false if the engine must try the commit again later, as during a rebalance
   */
  boolean commit(Map<Lane, Long> nextOffsets);

  /** Whether a lane's commit waits for the lanes before it, so that one stalled lane stalls all. */
  default boolean commitsLanesInOrder() {
    return false;
  }

  /**
   * Whether the server limits how many uncommitted messages it sends, as an MQTT broker does. The
   * engine then commits after each delivery instead of periodically, so commits must be cheap. It
   * also polls without waiting, so the reader must call {@link LaneListener#wake()} when a message
   * arrives. After a commit, {@link #isExhausted()} may become false again.
   */
  default boolean hasWindow() {
    return false;
  }

  /** Whether the server may be waiting for a commit, so that batches must not linger. */
  default boolean awaitsCommit() {
    return false;
  }

  /** Whether a finite source has returned its last payload. Never blocks. */
  default boolean isExhausted() {
    return false;
  }

  /** Must not commit or call the {@link LaneListener}, and may block for a few seconds at most. */
  @Override
  default void close() {}
}
