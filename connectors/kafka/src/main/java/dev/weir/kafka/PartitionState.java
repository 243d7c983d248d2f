package dev.weir.kafka;

import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import dev.weir.toolkit.source.EndOffsets;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** The read state of one partition, from its assignment to a reader until it is revoked or lost. */
final class PartitionState implements EndOffsets.Holding<TopicPartition> {
  private final TopicPartition id;
  private final Lane lane;
  private final EndOffsets<TopicPartition> bounds;
  private final long end;
  private final BatchSplitter splitter;

  /** The batches that have been fetched, and that the engine has not polled yet. */
  private final Queue<PolledBatch> fetched = new ArrayDeque<>();

  private long fetchedTo;
  private long polledTo;
  private long logEnd = -1;
  private long lastFetchNanos;
  boolean isPaused;

  PartitionState(TopicPartition id, long start, EndOffsets<TopicPartition> bounds, long nowNanos) {
    this.id = id;
    this.bounds = bounds;
    lane = laneOf(id);
    splitter = new BatchSplitter(lane);
    end = bounds.end(id);
    fetchedTo = start;
    polledTo = start;
    lastFetchNanos = nowNanos;
    reportIfReadToEnd();
  }

  static Lane laneOf(TopicPartition id) {
    return new Lane(id.topic(), Integer.toString(id.partition()));
  }

  @Override
  public TopicPartition id() {
    return id;
  }

  Lane lane() {
    return lane;
  }

  /** Queues the records of a consumer poll as batches, up to the run's end offset. */
  void add(List<ConsumerRecord<ByteBuffer, ByteBuffer>> records, long nextOffset, long nowNanos) {
    if (nextOffset == fetchedTo && records.isEmpty()) {
      return;
    }
    int count = records.size();
    while (count > 0 && records.get(count - 1).offset() >= end) {
      count--;
    }
    long resumeAt = Math.min(nextOffset, end);
    if (resumeAt > fetchedTo) {
      splitter.split(records.subList(0, count), resumeAt, fetched);
    }
    fetchedTo = nextOffset;
    lastFetchNanos = nowNanos;
    reportIfReadToEnd();
  }

  boolean hasBatch() {
    return !fetched.isEmpty();
  }

  PolledBatch takeBatch() {
    PolledBatch batch = fetched.remove();
    polledTo = batch.nextOffset();
    reportIfReadToEnd();
    return batch;
  }

  boolean isFetchedToEnd() {
    return fetchedTo >= end && !bounds.isOvershoot(id, fetchedTo);
  }

  boolean isReadToEnd() {
    return isFetchedToEnd() && fetched.isEmpty();
  }

  /** True if the partition is not at the run's end, and has not advanced since that time. */
  boolean isSilentSince(long nanos) {
    return lastFetchNanos - nanos < 0 && !isFetchedToEnd();
  }

  void updateLogEnd(long offset) {
    logEnd = Math.max(logEnd, offset);
  }

  void updateConsumerLag(long count) {
    updateLogEnd(fetchedTo + count);
  }

  /** The offsets that the engine has yet to poll, or -1 if the log's end is unknown. */
  long lag() {
    long target = bounds.isFinite() ? end : logEnd;
    return target < 0 ? -1 : Math.max(0, target - polledTo);
  }

  private void reportIfReadToEnd() {
    if (isReadToEnd()) {
      bounds.readToEnd(this);
    }
  }
}
