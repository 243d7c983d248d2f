package dev.weir.grpc;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the tokens of the batches that are in flight or were recently delivered, so that a
 * batch that is sent again after a timeout or a lost reply is not processed twice. Thread-safe.
 */
final class RecentBatches {
  private static final int MAX_BYTES = 8 << 20;
  private static final int ENTRY_BYTES = 128;

  private final Map<String, CompletableFuture<byte[]>> inFlight = new HashMap<>();
  private final SequencedMap<String, byte[]> delivered = new LinkedHashMap<>();
  private long deliveredBytes;

  /**
   * Returns the encoded receipt of an earlier attempt at this batch. If there was none, returns
   * null, and the caller must process the batch and complete {@code receipt}.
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
    CompletableFuture<byte[]> earlier = inFlight.putIfAbsent(token, receipt);
    if (earlier == null) {
      var _ = receipt.whenComplete((bytes, _) -> end(token, bytes));
    }
    return earlier;
  }

  /** A failed batch is forgotten, so that its retry is processed again. */
  private synchronized void end(String token, byte @Nullable [] receipt) {
    inFlight.remove(token);
    if (receipt == null) {
      return;
    }
    delivered.put(token, receipt);
    deliveredBytes += sizeOf(token, receipt);
    while (deliveredBytes > MAX_BYTES) {
      Map.Entry<String, byte[]> oldest = delivered.pollFirstEntry();
      deliveredBytes -= sizeOf(oldest.getKey(), oldest.getValue());
    }
  }

  private static long sizeOf(String token, byte[] receipt) {
    return (long) ENTRY_BYTES + token.length() + receipt.length;
  }
}
