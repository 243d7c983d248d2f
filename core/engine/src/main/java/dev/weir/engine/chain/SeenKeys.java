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
 * The keys that one {@link Chain#dedupe} has let through, oldest first. A key counts as seen only
 * once its first record is delivered. Until then, another record with that key is deferred, unless
 * it is an exact copy.
 */
final class SeenKeys {
  /** A longer key is remembered by its digest. */
  private static final int MAX_KEY_BYTES = 256;

  /** A larger record is not kept for comparison, so its copies are deferred like any duplicate. */
  private static final int MAX_RECORD_BYTES = 64 << 10;

  private final Function<Object, @Nullable Object> keyFunction;
  private final int maxKeys;
  private final int stageIndex;
  private final SequencedMap<Object, FirstRecord> byKey = new LinkedHashMap<>();

  /** The entries that still have their record, oldest first. */
  private final Deque<FirstRecord> withRecord = new ArrayDeque<>();

  /** The last record that was let through, which may still be in the later stages. */
  private @Nullable FirstRecord last;

  private long longKeyBytes;
  private long recordBytes;

  /** The record that was let through for a key. */
  private static final class FirstRecord {
    final DeliveryState delivery;
    final int payload;

    /** {@link ChainHost#deliveryWaits} when the record had left the chain. */
    long deliveryWaits = Long.MAX_VALUE;

    long longKeyBytes;
    int recordBytes;
    @Nullable Object record;

    FirstRecord(DeliveryState delivery, int payload) {
      this.delivery = delivery;
      this.payload = payload;
    }

    boolean hasFailed() {
      return delivery.isUndelivered(payload);
    }
  }

  SeenKeys(Function<Object, @Nullable Object> keyFunction, int maxKeys, int stageIndex) {
    this.keyFunction = keyFunction;
    this.maxKeys = maxKeys;
    this.stageIndex = stageIndex;
  }

  @Nullable Object keyOf(Object record) {
    Object given = keyFunction.apply(record);
    Object key = given instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : given;
    return key == null || HeapSize.of(key, MAX_KEY_BYTES) <= MAX_KEY_BYTES
        ? key
        : Objects.requireNonNullElse(KeyDigest.of(key), key);
  }

  /** True if the record goes on now. If not, it is dropped, or later given to {@code retry}. */
  boolean admit(Object key, Object record, Stage stage, Collector<Object> retry) {
    ChainHost host = stage.host;
    if (last != null) {
      last.deliveryWaits = host.deliveryWaits;
      last = null;
    }
    FirstRecord first = byKey.get(key);
    if (first != null && !first.hasFailed()) {
      // A copy would fare as the first record does, so it need not wait. But an isolated batch
      // must not succeed while the first record, which is in another batch, can still fail.
      boolean mayDropCopy = !host.rules.isolatesBatches() || first.delivery.equals(host.delivery());
      if (mayDropCopy && record.equals(first.record)) {
        stage.countFiltered();
        return false;
      }
      if (dropIfDelivered(first, stage) || deferOrWait(first, record, stage, retry)) {
        return false;
      }
    }
    remember(key, record, host);
    return true;
  }

  /** Counts the current record as dropped and returns true, if the first one is delivered. */
  private boolean dropIfDelivered(FirstRecord first, Stage stage) {
    boolean hasOutcome =
        first.delivery.isFinalAfter(stageIndex)
            || (first.deliveryWaits < stage.host.deliveryWaits
                && !first.delivery.hasDeferredAfter(stageIndex));
    boolean drops = hasOutcome && !first.hasFailed();
    if (drops) {
      stage.countFiltered();
    }
    return drops;
  }

  /**
   * Defers the record if there is memory for it, and otherwise waits for the sinks. Returns false
   * if the record must go on now.
   */
  private boolean deferOrWait(
      FirstRecord first, Object record, Stage stage, Collector<Object> retry) {
    ChainHost host = stage.host;
    DeferredRecord deferred =
        new DeferredRecord(
            first.delivery,
            stageIndex,
            HeapSize.of(record, host.bufferLimitBytes()),
            () -> dropIfDelivered(first, stage),
            () -> retry.collect(record));
    if (host.defer(deferred)) {
      return true;
    }
    host.awaitDelivery();
    return dropIfDelivered(first, stage);
  }

  private void remember(Object key, Object record, ChainHost host) {
    long limitBytes = host.bufferLimitBytes();
    FirstRecord first = new FirstRecord(host.delivery(), host.payloadIndex());
    last = first;
    // A long key that has no digest is kept whole, so its size counts against the limit.
    long keyBytes = key instanceof KeyDigest ? 0 : HeapSize.of(key, limitBytes);
    first.longKeyBytes = keyBytes > MAX_KEY_BYTES ? keyBytes : 0;
    FirstRecord replaced = byKey.putLast(key, first);
    longKeyBytes += first.longKeyBytes - (replaced == null ? 0 : replaced.longKeyBytes);
    while (byKey.size() > maxKeys || longKeyBytes > limitBytes) {
      longKeyBytes -= byKey.pollFirstEntry().getValue().longKeyBytes;
    }
    keepRecord(first, record, limitBytes);
  }

  /** Keeps the record until it is delivered, so that its exact copies can be dropped at once. */
  private void keepRecord(FirstRecord first, Object record, long limitBytes) {
    long bytes = HeapSize.of(record, MAX_RECORD_BYTES);
    if (bytes <= MAX_RECORD_BYTES) {
      first.record = record;
      first.recordBytes = (int) bytes;
      recordBytes += bytes;
      withRecord.addLast(first);
    }
    while (!withRecord.isEmpty()
        && (recordBytes > limitBytes || withRecord.getFirst().delivery.isFinalAfter(stageIndex))) {
      FirstRecord oldest = withRecord.removeFirst();
      recordBytes -= oldest.recordBytes;
      oldest.record = null;
    }
  }
}
