package dev.weir.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceReader;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One worker's consumer. The batches of one consumer poll are returned one by one. */
final class KafkaReader implements SourceReader {
  private static final long PERIODIC_INTERVAL_NANOS = Duration.ofSeconds(1).toNanos();

  private final KafkaConnection source;
  private final SliceConsumer consumer;
  private final PartitionAssignment assignment;
  private final BrokerHealthCheck healthCheck;

  private long lastPeriodicNanos = System.nanoTime();

  KafkaReader(
      KafkaConnection source,
      SliceConsumer consumer,
      PartitionAssignment assignment,
      List<String> requiredTopics) {
    this.source = source;
    this.consumer = consumer;
    this.assignment = assignment;
    this.healthCheck = new BrokerHealthCheck(source, assignment, requiredTopics);
  }

  @Override
  public @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
    PolledBatch batch = takeFetched(wanted);
    if (batch != null) {
      return batch;
    }
    try {
      runPeriodicTasks(System.nanoTime());
      pauseAllBut(wanted);
      fetch(maxWait);
    } catch (KafkaException e) {
      throw source.readerFailure(e);
    }
    return takeFetched(wanted);
  }

  @Override
  public boolean commit(Map<Lane, Long> nextOffsets) {
    try {
      return assignment.commit(nextOffsets);
    } catch (KafkaException e) {
      throw source.readerFailure(e);
    }
  }

  @Override
  public boolean isExhausted() {
    return assignment.isExhausted();
  }

  @Override
  public void close() {
    assignment.close();
    consumer.close();
  }

  private @Nullable PolledBatch takeFetched(Predicate<Lane> wanted) {
    for (PartitionState partition : assignment.partitions()) {
      if (partition.hasBatch() && wanted.test(partition.lane())) {
        return partition.takeBatch();
      }
    }
    return null;
  }

  private void runPeriodicTasks(long nowNanos) {
    healthCheck.checkProbe();
    if (nowNanos - lastPeriodicNanos >= PERIODIC_INTERVAL_NANOS) {
      lastPeriodicNanos = nowNanos;
      healthCheck.probeIfSilent(nowNanos);
      assignment.publishLag();
    }
  }

  /** A partition assigned during a poll is paused by the next. Its records stay queued. */
  private void pauseAllBut(Predicate<Lane> wanted) {
    List<TopicPartition> pausing = new ArrayList<>();
    List<TopicPartition> resuming = new ArrayList<>();
    for (PartitionState partition : assignment.partitions()) {
      boolean pause = partition.isFetchedToEnd() || !wanted.test(partition.lane());
      if (partition.isPaused != pause) {
        partition.isPaused = pause;
        (pause ? pausing : resuming).add(partition.id());
      }
    }
    if (!pausing.isEmpty()) {
      consumer.pause(pausing);
    }
    if (!resuming.isEmpty()) {
      consumer.resume(resuming);
    }
  }

  private void fetch(Duration maxWait) {
    if (source.context.isPreview() && assignment.partitions().isEmpty()) {
      // The client refuses to poll with neither partitions nor a group.
      return;
    }
    ConsumerRecords<ByteBuffer, ByteBuffer> records;
    try {
      records = consumer.poll(maxWait);
    } catch (OffsetOutOfRangeException e) {
      e.offsetOutOfRangePartitions().forEach(assignment::handleOffsetGone);
      return;
    }
    long nowNanos = System.nanoTime();
    consumer
        .nextOffsets(records)
        .forEach(
            (id, next) ->
                requireNonNull(assignment.get(id), "Records came from a partition that is not held")
                    .add(records.records(id), next.offset(), nowNanos));
  }
}
