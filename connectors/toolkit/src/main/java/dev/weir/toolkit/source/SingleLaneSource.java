package dev.weir.toolkit.source;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Rewindable;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The short form of a source that is one ordered sequence of messages, each with a growing offset.
 * A settings record can implement it with one method:
 *
 * {@snippet :
 * record Counter(long count) implements SingleLaneSource {
 *   public Reader open(long position, SourceContext context) {
 *     AtomicLong next = new AtomicLong(position);
 *     return () -> {
 *       long n = next.getAndIncrement();
 *       return n < count ? List.of(SourceMessage.of(n, "{\"n\":" + n + "}")) : null;
 *     };
 *   }
 * }
 * }
 *
 * <p>Once messages are delivered, the position after them is stored in the pipeline's state
 * directory, and the next run opens its reader there. A preview opens it at 0 and stores nothing. A
 * source that has an end should also override {@link #isFinite()}.
 */
public interface SingleLaneSource extends Source, Rewindable {
  /**
   * Opens a reader of the messages whose offsets are {@code position} or more. The position is 0 at
   * first. Called at start and after each failure, on the thread that then calls the reader, and
   * may block. Failures count as in {@link Reader#read()}.
   */
  Reader open(long position, SourceContext context) throws Exception;

  /** Reads on a thread of its own, which is interrupted when the pipeline stops. */
  @FunctionalInterface
  interface Reader extends AutoCloseable {
    /**
     * Returns the next messages in the order of their offsets, which may have gaps. Return many at
     * once if they are ready, since each call makes at least one batch. It may block for any length
     * of time, and is not called while the pipeline is behind.
     *
     * @return an empty list if there is nothing yet, to be called again after a tenth of a second;
     *     or null at the end of the source, where the pipeline finishes
     * @throws WeirException whose code says whether the engine retries, with a new reader. An
     *     {@link IOException} is retried as an outage, and any other exception stops the pipeline.
     */
    @Nullable List<SourceMessage> read() throws Exception;

    @Override
    default void close() throws IOException {}
  }

  /** Where the committed position is kept. Both methods may block. */
  interface PositionStore {
    /** The last position that was saved, or 0. */
    long load();

    /** Returns once the position is durable. Called by a worker, possibly during a read. */
    void save(long position);
  }

  /**
   * Override this if the source's own server keeps the position, in place of the state directory.
   * It is called often, and must neither connect nor block.
   */
  default @Nullable PositionStore serverPositions() {
    return null;
  }

  /**
   * False for a source that can be read only once, such as a pipe. Each run then opens one reader
   * at 0 and stores no position, and fails if it would have to read a message again.
   */
  default boolean canSeek() {
    return true;
  }

  @Override
  default SourceConnection connect(SourceContext context) {
    return new SingleLaneConnection(this, context);
  }

  @Override
  default boolean keepsState() {
    return canSeek() && serverPositions() == null;
  }

  @Override
  default @Nullable String resumesFrom() {
    return serverPositions() == null ? null : "the position that the source's server keeps";
  }

  @Override
  default boolean canRewind() {
    return keepsState();
  }

  @Override
  default boolean hasProgress(Path stateDirectory) {
    return new PositionFile(this, stateDirectory).load() > 0;
  }

  @Override
  default void rewind(Path stateDirectory) {
    new PositionFile(this, stateDirectory).save(0);
  }
}
