package dev.weir.toolkit.store;

import dev.weir.api.sink.Sink;
import dev.weir.api.type.Row;
import java.nio.ByteBuffer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** An append-only log of rows, in segments such as files or partitions. */
public interface RowLog {
  /** Appends rows of any struct. */
  Sink sink();

  /** Never blocks. A log that has not been written yet is empty. */
  Reader openReader();

  /** For one thread at a time. Its methods may block, for a bounded time. */
  interface Reader extends AutoCloseable {
    /**
     * Visits the rows that it has not yet visited, each segment's in order.
     *
     * @return false if a row that it has visited is gone
     */
    boolean readNew(Visitor visitor);

    /** Forgets what it has visited. */
    void rewind();

    /** The row at a place that has been visited, or null if it is gone. */
    @Nullable Row read(int segment, long position);

    /** Describes a row's location, for the message about a damaged row. */
    default String describe(int segment, long position) {
      return segment + "@" + position;
    }

    /**
     * Deletes the visited segments that are not {@code needed} and have not grown, unless the store
     * has its own retention. Nothing appends to the log during this call.
     */
    default void deleteSegments(IntPredicate needed) {}

    @Override
    void close();
  }

  /** Takes rows as JSON, so that it can parse only what it needs. */
  interface Visitor {
    /**
     * @param segment a small number that stays the segment's for the reader's life
     * @param json valid during the call, with an accessible array. An error record may lack its
     *     headers, and the bytes of its original.
     */
    void visit(int segment, long position, ByteBuffer json);
  }
}
