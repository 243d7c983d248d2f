package dev.weir.jdbc;

import dev.weir.api.sink.WriteResult;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The transactions in which the batch in hand went as far as its commit. If one of those was stored
 * and only its reply lost, a unique index refuses the next attempt, for no fault of the rows.
 *
 * <p>The server is asked only after such a refusal. Its word alone would not do: after a crash it
 * may give the id of a transaction that was lost to another.
 */
final class UnansweredCommits {
  private final Dialect dialect;
  private final Map<Long, WriteResult> results = new LinkedHashMap<>();
  private String token = "";

  UnansweredCommits(Dialect dialect) {
    this.dialect = dialect;
  }

  /** Forgets the attempts at any other batch. */
  void begin(String batchToken) {
    if (!batchToken.equals(token)) {
      token = batchToken;
      results.clear();
    }
  }

  boolean isEmpty() {
    return results.isEmpty();
  }

  /** Notes what the open transaction will have done, once it is committed. */
  void aboutToCommit(Connection database, WriteResult result) throws SQLException {
    dialect.transactionId(database).ifPresent(id -> results.put(id, result));
  }

  /** The result of the attempt that the server has committed, if there is one. */
  Optional<WriteResult> committed(Connection database) throws SQLException {
    for (Map.Entry<Long, WriteResult> attempt : results.entrySet()) {
      if (dialect.isCommitted(database, attempt.getKey())) {
        return Optional.of(attempt.getValue());
      }
    }
    return Optional.empty();
  }
}
