package dev.weir.jdbc;

import dev.weir.api.sink.WriteResult;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The transactions in which the current batch got as far as the commit. If one of them committed
 * and only its reply was lost, a unique index rejects the next attempt although the rows are good.
 *
 * <p>The server is asked only after such a rejection. Its answer alone would not be enough, because
 * after a crash it may reuse the id of a lost transaction.
 */
final class InDoubtCommits {

  private final Map<Long, WriteResult> results = new LinkedHashMap<>();
  private String token = "";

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

  /** Records the result that the open transaction has if it commits. */
  void aboutToCommit(TargetTable table, WriteResult result) throws SQLException {
    table.dialect().transactionId(table.connection()).ifPresent(id -> results.put(id, result));
  }

  /** The result of the attempt that the server has committed, if there is one. */
  Optional<WriteResult> committed(TargetTable table) throws SQLException {
    for (Map.Entry<Long, WriteResult> attempt : results.entrySet()) {
      if (table.dialect().isCommitted(table.connection(), attempt.getKey())) {
        return Optional.of(attempt.getValue());
      }
    }
    return Optional.empty();
  }
}
