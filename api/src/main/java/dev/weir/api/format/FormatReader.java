package dev.weir.api.format;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Payload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One worker's use of a format. For each payload the engine calls {@link #begin}, runs the schema's
 * tree on the {@link #cursor()}, and calls {@link #end()}. None of them blocks. Bad data is a
 * {@link WeirException} of the record class, after which the next payload starts afresh.
 *
 * @param <C> the format's own position in a payload
 */
public interface FormatReader<C> extends AutoCloseable {
  /** The schemas known at start. They are bound at once, so that a mismatch shows early. */
  default List<InputSchema<C>> expectedSchemas() {
    return List.of();
  }

  /**
   * Points the cursor at a payload that is not a tombstone.
   *
   * @return its schema, or null while that is being fetched: the engine then offers the payload
   *     again later. The failure of a fetch is thrown once, and the next call starts another.
   */
  @Nullable InputSchema<C> begin(Payload payload);

  C cursor();

  /** Fails if the payload goes on after its value, unless it may hold several records. */
  default void end() {}

  /**
   * Moves the cursor to the payload's next record, if it has another: a message may be a whole JSON
   * array, CSV file or container. Called after {@link #end()}, and after a record error in the tree
   * or in {@code end}; a reader that cannot find the next record then returns false. Never throws.
   */
  default boolean nextRecord() {
    return false;
  }

  @Override
  default void close() {}
}
