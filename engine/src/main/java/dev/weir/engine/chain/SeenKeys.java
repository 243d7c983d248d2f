package dev.weir.engine.chain;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.Collector;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The keys that one {@link Chain#dedupe} has let through, oldest first. Whether a key counts is
 * known only once its record is delivered, so a different record with that key waits until then.
 */
final class SeenKeys {
  private final Function<Object, @Nullable Object> key;
  private final int maxKeys;
  private final int depth;
  private final SequencedMap<Object, First> firsts = new LinkedHashMap<>();
  private final Deque<First> undelivered = new ArrayDeque<>();

  private static final class First {
    final Receipt receipt;
    final int payload;
    @Nullable Object record;

    First(Receipt receipt, int payload, Object record) {
      this.receipt = receipt;
      this.payload = payload;
      this.record = record;
    }
  }

  /** {@code depth} is the place of the stage in its chain. */
  SeenKeys(Function<Object, @Nullable Object> key, int maxKeys, int depth) {
    this.depth = depth;
    this.key = key;
    this.maxKeys = maxKeys;
  }

  @Nullable Object keyOf(Object record) {
    Object value = key.apply(record);
    return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
  }

  /**
   * Whether the record goes on now. If not, it is counted as dropped, or offered {@code again}
   * later.
   */
  boolean admit(Object recordKey, Object record, Stage stage, Collector<Object> again) {
    ChainHost host = stage.host();
    First first = firsts.get(recordKey);
    if (first == null || first.receipt.hasFault(first.payload)) {
      remember(recordKey, new First(host.receipt(), host.payloadIndex(), record));
      return true;
    }
    // Dropping a copy at once would tell its caller that it is durable before the first one is.
    boolean sharesFate = !host.takesRequests() || first.receipt.equals(host.receipt());
    if (first.receipt.isSettledAfter(depth) || (sharesFate && record.equals(first.record))) {
      stage.countFiltered();
    } else {
      host.postpone(first.receipt, depth, () -> again.collect(record));
    }
    return false;
  }

  private void remember(Object recordKey, First first) {
    firsts.putLast(recordKey, first);
    if (firsts.size() > maxKeys) {
      firsts.pollFirstEntry();
    }
    while (!undelivered.isEmpty()
        && (undelivered.size() >= maxKeys
            || undelivered.getFirst().receipt.isSettledAfter(depth))) {
      undelivered.removeFirst().record = null;
    }
    undelivered.addLast(first);
  }
}
