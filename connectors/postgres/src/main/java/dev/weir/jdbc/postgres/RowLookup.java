package dev.weir.jdbc.postgres;

import static java.util.stream.Collectors.joining;

import dev.weir.api.error.Errors;
import dev.weir.jdbc.client.Queries;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Reads single rows as they are now. */
class RowLookup {
  private static final Duration VISIBILITY_POLL = Duration.ofMillis(2);

  private final Session session;
  private final Duration patience;
  private int visibleTransaction;

  RowLookup(Session session, PostgresSourceSettings settings) {
    this.session = session;
    this.patience = settings.requestTimeout().dividedBy(2);
  }

  /** The row whose key columns have these texts. Without a key, none can be found. */
  Optional<Tuple> find(SourceTable table, Columns columns, List<String> key) {
    if (key.isEmpty()) {
      return Optional.empty();
    }
    String condition =
        columns.all().stream()
            .filter(Columns.Column::inKey)
            .map(column -> Queries.quote(column.name()) + " = ?")
            .collect(joining(" AND "));
    return session
        .query(table.select(columns) + " WHERE " + condition, Tuple::of, key.toArray())
        .stream()
        .findFirst();
  }

  /**
   * Waits until queries see what a transaction wrote. Its changes are sent once its commit is in
   * the log, which is earlier: by as long as a synchronous standby takes to answer.
   */
  void awaitVisible(int transaction) {
    long startNanos = System.nanoTime();
    while (transaction != visibleTransaction && !isVisible(transaction)) {
      if (System.nanoTime() - startNanos > patience.toNanos()) {
        throw Errors.RESPONSE_TIMEOUT.because("a commit is waiting for a synchronous standby");
      }
      LockSupport.parkNanos(VISIBILITY_POLL.toNanos());
    }
    visibleTransaction = transaction;
  }

  /**
   * A snapshot is {@code oldest:next:running,...}, in 64 bits of which the log has the lower 32.
   */
  private boolean isVisible(int transaction) {
    String[] numbers = session.texts("SELECT pg_current_snapshot()").getFirst().split("[:,]", 0);
    return transaction - (int) Long.parseLong(numbers[1]) < 0
        && Arrays.stream(numbers, 2, numbers.length)
            .noneMatch(running -> (int) Long.parseLong(running) == transaction);
  }
}
