package dev.weir.grpc;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Knows by their tokens the batches that are under way or lately delivered, so that one that is
 * sent again, after a timeout or a lost reply, is not processed twice. Thread-safe.
 */
final class RecentBatches {
  private static final int MAX_BYTES = 8 << 20;
  private static final int ENTRY_BYTES = 128;

  private final Map<String, CompletableFuture<byte[]>> underWay = new HashMap<>();
  private final SequencedMap<String, byte[]> delivered = new LinkedHashMap<>();
  private long deliveredBytes;

  /**
   * The encoded receipt of an earlier attempt at this batch. If there is none, {@code receipt} now
   * stands for the batch, and the caller must process it and complete that.
   */
  synchronized @Nullable CompletableFuture<byte[]> claim(
      String token, CompletableFuture<byte[]> receipt) {
    if (token.isEmpty()) {
      return null;
    }
    byte[] known = delivered.get(token);
    if (known != null) {
      return CompletableFuture.completedFuture(known);
    }
    CompletableFuture<byte[]> earlier = underWay.putIfAbsent(token, receipt);
    if (earlier == null) {
      var _ = receipt.whenComplete((bytes, _) -> end(token, bytes));
    }
    return earlier;
  }

  /** A batch that has failed has no receipt here, and is processed anew when it comes again. */
  private synchronized void end(String token, byte @Nullable [] receipt) {
    underWay.remove(token);
    if (receipt == null) {
      return;
    }
    delivered.put(token, receipt);
    deliveredBytes += weight(token, receipt);
    while (deliveredBytes > MAX_BYTES) {
      Map.Entry<String, byte[]> oldest = delivered.pollFirstEntry();
      deliveredBytes -= weight(oldest.getKey(), oldest.getValue());
    }
  }

  private static long weight(String token, byte[] receipt) {
    return (long) ENTRY_BYTES + token.length() + receipt.length;
  }
}
