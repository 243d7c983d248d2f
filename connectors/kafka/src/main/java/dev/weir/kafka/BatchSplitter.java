package dev.weir.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Splits one partition's polled records into batches.
 *
 * <p>Each key and value is a slice that keeps its whole fetch response in memory. So records are
 * left in place only if they are likely to fill most of the response, and their batches then
 * account for all of it. Other records are copied, so that a few bytes of a slow partition do not
 * retain a megabyte of other partitions' data.
 *
 * <p>A response of small records takes several polls. Each accounts for the response up to its last
 * record, and the last poll for the rest.
 */
@SuppressWarnings({"ByteBufferBackingArray", "ReferenceEquality"}) // What a slice pins.
final class BatchSplitter {
  /** The client has several objects for each record of a poll, which should stay in the cache. */
  static final int POLL_RECORDS = 8_192;

  private static final int MAX_BYTES = 1 << 20;
  private static final byte[] NO_RESPONSE = {};

  private final Lane lane;

  /** The response in which the last poll was left, if the next poll may have more of it. */
  private byte[] openResponse = NO_RESPONSE;

  /** The part of {@link #openResponse} that no batch accounts for yet. */
  private int unchargedBytes;

  BatchSplitter(Lane lane) {
    this.lane = lane;
  }

  void split(
      List<ConsumerRecord<ByteBuffer, ByteBuffer>> polled,
      long nextOffset,
      Queue<PolledBatch> into) {
    // The client's list is behind several wrappers, each of which costs a call for each record.
    List<ConsumerRecord<ByteBuffer, ByteBuffer>> records = new ArrayList<>(polled);
    byte[] response = responseToKeep(records);
    boolean copy = response == NO_RESPONSE;
    long charge = charge(response, records);
    int from = 0;
    do {
      int to = from;
      int bytes = 0;
      while (to < records.size() && (to == from || sizeOf(records.get(to)) <= MAX_BYTES - bytes)) {
        bytes += sizeOf(records.get(to++));
      }
      PayloadList payloads =
          new PayloadList(lane, records.subList(from, to), copy ? new byte[bytes] : response, copy);
      boolean isLast = to == records.size();
      long share = isLast ? charge : charge * (to - from) / (records.size() - from);
      charge -= share;
      long retainedBytes = share + (copy ? bytes : 0) + payloads.overheadBytes();
      long resumeAt = isLast ? nextOffset : records.get(to).offset();
      into.add(new PolledBatch(lane, payloads, resumeAt, retainedBytes));
      from = to;
    } while (from < records.size());
  }

  /** The array that holds all the records, if they should be left in it. */
  private byte[] responseToKeep(List<ConsumerRecord<ByteBuffer, ByteBuffer>> records) {
    ByteBuffer first = records.isEmpty() ? null : sliceOf(records.getFirst());
    if (first == null) {
      return NO_RESPONSE;
    }
    byte[] response = first.array();
    // Decompressed records have an array each, and may lie between plain ones.
    for (int i = 1; i < records.size(); i++) {
      ByteBuffer slice = sliceOf(records.get(i));
      if (slice == null || slice.array() != response) {
        return NO_RESPONSE;
      }
    }
    int start = first.arrayOffset() + first.position();
    int span = endOf(records) - start;
    // With a backlog, the partition that comes first in a response fills it.
    boolean beginsBacklog = records.size() == POLL_RECORDS && start <= span;
    return response == openResponse || beginsBacklog || span >= response.length / 2
        ? response
        : NO_RESPONSE;
  }

  /** The bytes of responses that the batches of these records account for. */
  private long charge(byte[] response, List<ConsumerRecord<ByteBuffer, ByteBuffer>> records) {
    long owed = (long) unchargedBytes + (response == openResponse ? 0 : response.length);
    boolean mayHaveMore = response != NO_RESPONSE && records.size() == POLL_RECORDS;
    openResponse = mayHaveMore ? response : NO_RESPONSE;
    unchargedBytes = mayHaveMore ? response.length - endOf(records) : 0;
    return owed - unchargedBytes;
  }

  /** Where the last record ends in its array. */
  private static int endOf(List<ConsumerRecord<ByteBuffer, ByteBuffer>> records) {
    ByteBuffer last = requireNonNull(sliceOf(records.getLast()));
    return last.arrayOffset() + last.limit();
  }

  private static @Nullable ByteBuffer sliceOf(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    return record.value() == null ? record.key() : record.value();
  }

  private static int sizeOf(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    return Math.max(0, record.serializedKeySize()) + Math.max(0, record.serializedValueSize());
  }
}
