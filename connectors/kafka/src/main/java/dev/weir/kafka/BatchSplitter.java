package dev.weir.kafka;

import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Queue;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Splits one partition's polled records into batches.
 *
 * <p>Each key and value is a slice that keeps its whole fetch response in memory. So records are
 * left in place only if they fill most of the response, and their batches then account for all of
 * it. Other records are copied, so that a few bytes of a slow partition do not retain a megabyte of
 * other partitions' data.
 */
@SuppressWarnings({"ByteBufferBackingArray", "ReferenceEquality"}) // What a slice pins.
final class BatchSplitter {
  private static final int MAX_BYTES = 1 << 20;

  private BatchSplitter() {}

  static void split(
      Lane lane,
      List<ConsumerRecord<ByteBuffer, ByteBuffer>> records,
      long nextOffset,
      Queue<PolledBatch> into) {
    long totalBytes = 0;
    for (int i = 0; i < records.size(); i++) {
      totalBytes += sizeOf(records.get(i));
    }
    byte[] response = responseFilledBy(records, totalBytes);
    int from = 0;
    do {
      int to = from;
      int bytes = 0;
      while (to < records.size() && (to == from || sizeOf(records.get(to)) <= MAX_BYTES - bytes)) {
        bytes += sizeOf(records.get(to++));
      }
      byte[] array = response == null ? new byte[bytes] : response;
      PayloadList payloads =
          new PayloadList(lane, records.subList(from, to), array, response == null);
      long share =
          response == null ? bytes : Math.ceilDiv((long) response.length * bytes, totalBytes);
      long resumeAt = to < records.size() ? records.get(to).offset() : nextOffset;
      into.add(new PolledBatch(lane, payloads, resumeAt, share + payloads.overheadBytes()));
      from = to;
    } while (from < records.size());
  }

  /** The array that holds all the records, if they make up at least half of it. */
  private static byte @Nullable [] responseFilledBy(
      List<ConsumerRecord<ByteBuffer, ByteBuffer>> records, long totalBytes) {
    if (totalBytes == 0) {
      return null;
    }
    // Decompressed records have an array each, and may lie between plain ones.
    byte[] first = arrayOf(records.getFirst());
    if (first == null || totalBytes < first.length / 2) {
      return null;
    }
    for (int i = 1; i < records.size(); i++) {
      if (arrayOf(records.get(i)) != first) {
        return null;
      }
    }
    return first;
  }

  private static byte @Nullable [] arrayOf(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    ByteBuffer slice = record.value() == null ? record.key() : record.value();
    return slice == null ? null : slice.array();
  }

  private static int sizeOf(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    return Math.max(0, record.serializedKeySize()) + Math.max(0, record.serializedValueSize());
  }
}
