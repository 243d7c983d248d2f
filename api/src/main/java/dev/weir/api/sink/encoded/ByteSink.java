package dev.weir.api.sink.encoded;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.format.PartEncoder;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The short form of a sink that takes rows encoded by a {@link RowFormat}. The workers encode, and
 * the engine batches and retries. A settings record with a {@code format} can implement it with one
 * method:
 *
 * {@snippet :
 * record Bucket(String name, RowFormat format) implements ByteSink {
 *   public Writer open(SinkContext context) {
 *     return (block, token) -> {
 *       upload(name, token, block.toFile());
 *       return WriteResult.WRITTEN;
 *     };
 *   }
 * }
 * }
 */
public interface ByteSink extends Sink {
  /** The format in which rows are encoded. */
  RowFormat format();

  /**
   * Makes the writer for one run, before the format is opened. Called on an I/O thread, and may
   * block. It is called again after a retryable failure.
   */
  Writer open(SinkContext context);

  @Override
  default SinkConnection<?> connect(SinkContext context) {
    Writer writer = open(context);
    try {
      String name = requireNonNullElse(writer.name(), description());
      return new ByteSinkConnection(writer, writer.openFormat(format(), context), name);
    } catch (RuntimeException e) {
      writer.close();
      throw e;
    }
  }

  /**
   * Writes the batches of one run. The engine calls it on I/O threads, and each call may block.
   * Calls of {@link #write} and {@link #check} come one at a time, unless {@link #writesInFlight()}
   * is above 1. The engine keeps the writer during an outage, so a call that follows a failure must
   * reconnect.
   */
  @FunctionalInterface
  interface Writer extends AutoCloseable {
    /** Writes a batch and returns once it is durable, under the rules of {@link Replica#write}. */
    WriteResult write(EncodedBlock block, String token) throws IOException;

    /**
     * Opens the format, once, before the first write. The default encodes rows as in a file. A sink
     * that sends each row as a message returns a table of {@link RowFormat#openMessages} instead,
     * and reads each row with {@link EncodedBlock#bytesOf}.
     */
    default Table<EncodedBlock> openFormat(RowFormat format, SinkContext context) {
      RowFormat.Layout layout = format.openStream(context);
      return !rejectsRows() && layout instanceof PartEncoder.Factory parts
          ? new PartsTable(parts)
          : new EncodedTable(layout);
    }

    /**
     * Whether a write may fail because of its rows. Their error records need the rows as objects,
     * which rules out a fused pipeline.
     */
    default boolean rejectsRows() {
      return true;
    }

    /**
     * Throws if the server cannot take a write, so that an outage shows while there is nothing to
     * write. Called at start and once a minute.
     */
    default void check() {}

    /** See {@link Replica#name()}. Null stands for the sink's description. */
    default @Nullable String name() {
      return null;
    }

    /** See {@link SinkConnection#writesInFlight()}. */
    default int writesInFlight() {
      return 1;
    }

    /** See {@link SinkConnection#replacesByKey()}. */
    default boolean replacesByKey() {
      return false;
    }

    /** Called at the end of the run, possibly while a write that has timed out is still running. */
    @Override
    default void close() {}
  }
}
