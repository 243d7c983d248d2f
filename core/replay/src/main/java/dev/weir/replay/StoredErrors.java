package dev.weir.replay;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The error records of one pipeline that have not yet been delivered or purged, each listed once.
 * {@code Pipeline.storedErrors()} opens it. It is safe to use while the pipeline runs, in this
 * process or another. Thread-safe; every method may block.
 *
 * <p>The first call reads the whole error destination, and later calls read only what has been
 * added, so a long-lived process should keep one instance.
 */
public interface StoredErrors extends AutoCloseable {
  long count(ErrorFilter filter);

  /** The stored lines or messages that the calls so far have skipped, because they are corrupt. */
  DamagedRecords damage();

  ErrorSummary summary(ErrorFilter filter);

  /**
   * @param offset how many of the matching records to skip
   * @param size up to {@link ErrorPage#MAX_SIZE}
   */
  default ErrorPage page(ErrorFilter filter, ErrorPage.Order order, long offset, int size) {
    return page(filter, order, offset, size, UnaryOperator.identity());
  }

  /** Applies {@code truncate} to each record as it is read, so that large records fit in memory. */
  ErrorPage page(
      ErrorFilter filter,
      ErrorPage.Order order,
      long offset,
      int size,
      UnaryOperator<ErrorRecord> truncate);

  /** The records in the order in which they were stored, read one at a time. */
  Stream<ErrorRecord> list(ErrorFilter filter);

  default Optional<ErrorRecord> find(String id) {
    return list(ErrorFilter.ALL.withIds(Set.of(id))).findFirst();
  }

  /**
   * Removes records from the list permanently, and returns how many. Unless the pipeline is
   * running, it also deletes the error files that no longer hold a listed record.
   *
   * @throws WeirException {@link Errors#STATE_LOCKED} during a replay or another purge
   */
  long purge(ErrorFilter filter);

  /**
   * Sends records through the pipeline's current definition, without their delivered siblings. A
   * record that is delivered leaves the list, and one that fails again stays, with its new cause.
   * An interrupt stops the replay once the records in flight are delivered, and the interrupt flag
   * stays set.
   *
   * @throws WeirException if the destination cannot be read, or {@link Errors#STATE_LOCKED} during
   *     another replay or a purge. Later failures are in the report.
   */
  ReplayReport replay(ReplayRequest request);

  @Override
  void close();
}
