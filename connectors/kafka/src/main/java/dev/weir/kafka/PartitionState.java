package dev.weir.kafka;

import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import dev.weir.toolkit.source.Bounds;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** One partition, from its assignment to a reader until it is taken away. */
final class PartitionState implements Bounds.Holding<TopicPartition> {
  private final TopicPartition id;
  private final Lane lane;
  private final Bounds<TopicPartition> bounds;
  private final long end;

  /** Fetched, and not yet given to the engine. */
  private final Queue<PolledBatch> waiting = new ArrayDeque<>();

  private long fetchedTo;
  private long givenTo;
  private long logEnd = -1;
  private long heardNanos;
  private boolean paused;

  PartitionState(TopicPartition id, long start, Bounds<TopicPartition> bounds, long nowNanos) {
    this.id = id;
    this.bounds = bounds;
    lane = laneOf(id);
    end = bounds.end(id);
    fetchedTo = start;
    givenTo = start;
    heardNanos = nowNanos;
    reportEnd();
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

  /** Takes what a poll gave, up to the run's end. */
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
      BatchSplitter.cut(lane, records.subList(0, count), resumeAt, waiting);
    }
    fetchedTo = nextOffset;
    heardNanos = nowNanos;
    reportEnd();
  }

  boolean hasBatch() {
    return !waiting.isEmpty();
  }

  PolledBatch takeBatch() {
    PolledBatch batch = waiting.remove();
    givenTo = batch.nextOffset();
    reportEnd();
    return batch;
  }

  boolean isFetchedToEnd() {
    return fetchedTo >= end && !bounds.isOvershoot(id, fetchedTo);
  }

  boolean isReadToEnd() {
    return isFetchedToEnd() && waiting.isEmpty();
  }

  /** Returns whether that is a change. */
  boolean setPaused(boolean pause) {
    boolean changed = paused != pause;
    paused = pause;
    return changed;
  }

  /** Whether more is to come from its broker, and nothing has come since then. */
  boolean isSilentSince(long nanos) {
    return heardNanos - nanos < 0 && !isFetchedToEnd();
  }

  void sawLogEnd(long offset) {
    logEnd = Math.max(logEnd, offset);
  }

  void sawUnfetched(long count) {
    sawLogEnd(fetchedTo + count);
  }

  /** The offsets that the engine has yet to get, or -1 until that is known. */
  long lag() {
    long target = bounds.isFinite() ? end : logEnd;
    return target < 0 ? -1 : Math.max(0, target - givenTo);
  }

  private void reportEnd() {
    if (isReadToEnd()) {
      bounds.readToEnd(this);
    }
  }
}
