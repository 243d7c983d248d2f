package dev.weir.toolkit.message;

import dev.weir.api.error.WeirException;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.EncodedBlock;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which rows of a batch a broker has taken or refused, so that a retry of the batch sends
 * only the others. For one thread at a time.
 */
public final class BatchProgress {
  private final BitSet delivered = new BitSet();
  private final Map<Integer, WeirException> rejected = new HashMap<>();
  private @Nullable String unfinishedToken;

  /** Returns a message for each row still to send. A row whose conversion throws is rejected. */
  public <M> List<M> begin(String token, EncodedBlock block, IntFunction<M> toMessage) {
    if (!token.equals(unfinishedToken)) {
      delivered.clear();
      rejected.clear();
    }
    unfinishedToken = token;
    List<M> messages = new ArrayList<>();
    for (int row = 0; row < block.rowCount(); row++) {
      try {
        if (!delivered.get(row) && !rejected.containsKey(row)) {
          messages.add(toMessage.apply(row));
        }
      } catch (WeirException e) {
        reject(row, e);
      }
    }
    return messages;
  }

  public void deliver(int row) {
    delivered.set(row);
  }

  public void reject(int row, WeirException recordError) {
    rejected.put(row, recordError);
  }

  /** True from {@link #begin} to {@link #finish}, and so also after an attempt has failed. */
  public boolean isUnfinished() {
    return unfinishedToken != null;
  }

  /** Called once every row is delivered or rejected. */
  public WriteResult finish() {
    unfinishedToken = null;
    return new WriteResult.RowsRejected(Map.copyOf(rejected));
  }
}
