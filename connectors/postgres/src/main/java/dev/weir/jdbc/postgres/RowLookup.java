package dev.weir.jdbc.postgres;

import static java.util.stream.Collectors.joining;

import dev.weir.api.error.Errors;
import dev.weir.jdbc.client.Queries;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Queries the current values of single rows. Not final, for tests. */
class RowLookup {
  private static final Duration VISIBILITY_POLL = Duration.ofMillis(2);

  private final PostgresSession session;
  private final Duration maxWait;
  private int visibleTransaction;

  RowLookup(PostgresSession session, PostgresSourceSettings settings) {
    this.session = session;
    this.maxWait = settings.requestTimeout().dividedBy(2);
  }

  /** Returns the row with these key values. Without a key, the result is empty. */
  Optional<Tuple> find(SourceTable table, TableColumns columns, List<String> key) {
    if (key.isEmpty()) {
      return Optional.empty();
    }
    String condition =
        columns.all().stream()
            .filter(TableColumns.Column::inKey)
            .map(column -> Queries.quote(column.name()) + " = ?")
            .collect(joining(" AND "));
    return session
        .query(table.select(columns) + " WHERE " + condition, Tuple::of, key.toArray())
        .stream()
        .findFirst();
  }

  /**
   * Waits until a transaction is visible to queries. The server streams its changes as soon as the
   * commit is in the WAL, but shows them only once a synchronous standby has answered.
   */
  void awaitVisible(int transaction) {
    long startNanos = System.nanoTime();
    while (transaction != visibleTransaction && !isVisible(transaction)) {
      if (System.nanoTime() - startNanos > maxWait.toNanos()) {
        throw Errors.RESPONSE_TIMEOUT.because("a commit is waiting for a synchronous standby");
      }
      LockSupport.parkNanos(VISIBILITY_POLL.toNanos());
    }
    visibleTransaction = transaction;
  }

  /** Parses {@code xmin:xmax:running,...}. The stream has only the lower 32 bits of each id. */
  private boolean isVisible(int transaction) {
    String[] numbers = session.texts("SELECT pg_current_snapshot()").getFirst().split("[:,]", 0);
    return transaction - (int) Long.parseLong(numbers[1]) < 0
        && Arrays.stream(numbers, 2, numbers.length)
            .noneMatch(running -> (int) Long.parseLong(running) == transaction);
  }
}
