package dev.weir.engine.chain;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.Collector;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The keys that one {@link Chain#dedupe} has let through, oldest first. Whether a key counts is
 * known only once its record is delivered, so a different record with that key waits until then.
 */
final class SeenKeys {
  /** A longer key is remembered by its digest. */
  private static final int MAX_KEY_BYTES = 256;

  /** A larger record is not kept to recognise its copies, which then wait like any duplicate. */
  private static final int MAX_RECORD_BYTES = 64 << 10;

  private final Function<Object, @Nullable Object> key;
  private final int maxKeys;
  private final int depth;
  private final SequencedMap<Object, First> firsts = new LinkedHashMap<>();
  private final Deque<First> withRecord = new ArrayDeque<>();
  private @Nullable First inChain;
  private long longKeyBytes;
  private long recordBytes;

  private static final class First {
    final Receipt receipt;
    final int payload;

    /** {@link ChainHost#deliveries()} when the record had been through the rest of the chain. */
    long deliveries = Long.MAX_VALUE;

    long longKeyBytes;
    int recordBytes;
    @Nullable Object record;

    First(Receipt receipt, int payload) {
      this.receipt = receipt;
      this.payload = payload;
    }

    boolean hasFault() {
      return receipt.hasFault(payload);
    }
  }

  /** {@code depth} is the place of the stage in its chain. */
  SeenKeys(Function<Object, @Nullable Object> key, int maxKeys, int depth) {
    this.depth = depth;
    this.key = key;
    this.maxKeys = maxKeys;
  }

  @Nullable Object keyOf(Object record) {
    Object given = key.apply(record);
    Object value = given instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : given;
    return value == null || HeapSize.of(value, MAX_KEY_BYTES) <= MAX_KEY_BYTES
        ? value
        : Objects.requireNonNullElse(KeyDigest.of(value), value);
  }

  /**
   * Whether the record goes on now. If not, it is counted as dropped, or offered {@code again}
   * later.
   */
  boolean admit(Object recordKey, Object record, Stage stage, Collector<Object> again) {
    ChainHost host = stage.host();
    if (inChain != null) {
      inChain.deliveries = host.deliveries();
      inChain = null;
    }
    First first = firsts.get(recordKey);
    if (first != null && !first.hasFault()) {
      // Dropping a copy at once would tell its caller that it is durable before the first one is.
      boolean sharesFate = !host.takesRequests() || first.receipt.equals(host.receipt());
      if (sharesFate && record.equals(first.record)) {
        stage.countFiltered();
        return false;
      }
      if (dropsFor(first, stage) || waitsFor(first, record, stage, again)) {
        return false;
      }
    }
    remember(recordKey, record, host);
    return true;
  }

  private boolean dropsFor(First first, Stage stage) {
    boolean isAnswered =
        first.receipt.isSettledAfter(depth)
            || (first.deliveries < stage.host().deliveries() && !first.receipt.waitsAfter(depth));
    boolean drops = isAnswered && !first.hasFault();
    if (drops) {
      stage.countFiltered();
    }
    return drops;
  }

  /** Postpones the record if there is room, and otherwise waits here. False lets it go on. */
  private boolean waitsFor(First first, Object record, Stage stage, Collector<Object> again) {
    ChainHost host = stage.host();
    long bytes = HeapSize.of(record, host.spareBytes());
    Duplicate duplicate =
        new Duplicate(
            first.receipt, depth, bytes, () -> dropsFor(first, stage), () -> again.collect(record));
    if (host.postpone(duplicate)) {
      return true;
    }
    host.awaitDelivery();
    return dropsFor(first, stage);
  }

  private void remember(Object recordKey, Object record, ChainHost host) {
    long spareBytes = host.spareBytes();
    First first = new First(host.receipt(), host.payloadIndex());
    inChain = first;
    // A key that has no digest is kept whole.
    long keyBytes = recordKey instanceof KeyDigest ? 0 : HeapSize.of(recordKey, spareBytes);
    first.longKeyBytes = keyBytes > MAX_KEY_BYTES ? keyBytes : 0;
    First replaced = firsts.putLast(recordKey, first);
    longKeyBytes += first.longKeyBytes - (replaced == null ? 0 : replaced.longKeyBytes);
    while (firsts.size() > maxKeys || longKeyBytes > spareBytes) {
      longKeyBytes -= firsts.pollFirstEntry().getValue().longKeyBytes;
    }
    keep(first, record, spareBytes);
  }

  /** Until a record is delivered, its exact copies can be dropped without a wait. */
  private void keep(First first, Object record, long spareBytes) {
    long bytes = HeapSize.of(record, MAX_RECORD_BYTES);
    if (bytes <= MAX_RECORD_BYTES) {
      first.record = record;
      first.recordBytes = (int) bytes;
      recordBytes += bytes;
      withRecord.addLast(first);
    }
    while (!withRecord.isEmpty()
        && (recordBytes > spareBytes || withRecord.getFirst().receipt.isSettledAfter(depth))) {
      First oldest = withRecord.removeFirst();
      recordBytes -= oldest.recordBytes;
      oldest.record = null;
    }
  }
}
