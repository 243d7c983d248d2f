package dev.weir.kafka;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import dev.weir.api.Metrics;
import dev.weir.api.error.ErrorField;
import dev.weir.api.source.Lane;
import dev.weir.api.source.LaneListener;
import dev.weir.kafka.KafkaSourceSettings.OnOffsetGone;
import dev.weir.toolkit.source.EndOffsets;
import dev.weir.toolkit.source.LaneMetrics;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** The partitions that are assigned to one consumer. Handles its rebalances and its commits. */
final class PartitionAssignment implements ConsumerRebalanceListener {
  private static final System.Logger LOG = System.getLogger(PartitionAssignment.class.getName());

  /** Otherwise a commit queued behind a JoinGroup waits for the group's slowest member. */
  private static final Duration MAX_COMMIT_WAIT = Duration.ofSeconds(5);

  private final KafkaConnection source;
  private final SliceConsumer consumer;
  private final LaneListener listener;
  private final EndOffsets<TopicPartition> bounds;

  private final boolean isPreview;
  private final Map<TopicPartition, PartitionState> assigned = new LinkedHashMap<>();
  private boolean joined;
  private boolean commitFailed;
  private boolean closed;

  PartitionAssignment(KafkaConnection source, SliceConsumer consumer, LaneListener listener) {
    this.source = source;
    this.consumer = consumer;
    this.listener = listener;
    this.bounds = source.bounds;
    this.isPreview = source.context.isPreview();
  }

  Collection<PartitionState> partitions() {
    return assigned.values();
  }

  @Nullable PartitionState get(TopicPartition id) {
    return assigned.get(id);
  }

  boolean isExhausted() {
    return (isPreview || bounds.isReached()) && isReadToEnd();
  }

  /** True if a finite run only waits for partitions that other members of the group own. */
  boolean isWaitingForOthers() {
    return joined && bounds.isFinite() && !bounds.isReached() && isReadToEnd();
  }

  boolean hasCommitFailed() {
    return commitFailed;
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> ids) {
    joined = !isPreview;
    if (closed || ids.isEmpty()) {
      return;
    }
    Set<TopicPartition> unread = new HashSet<>(ids);
    Map<TopicPartition, OffsetAndMetadata> starts =
        isPreview ? new HashMap<>() : consumer.existingCommits(unread);
    unread.removeAll(starts.keySet());
    if (!starts.isEmpty()) {
      LOG.log(INFO, () -> "The group " + source.settings.group() + " resumes " + describe(starts));
    }
    consumer
        .beginningOffsets(unread)
        .forEach((id, first) -> assign(id, new OffsetAndMetadata(source.known.startOf(id, first))));
    starts.forEach(this::assign);
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> ids) {
    Set<Lane> lanes = lanesOf(ids);
    try {
      if (!lanes.isEmpty() && !commit(listener.revoking(lanes))) {
        LOG.log(WARNING, "{0} moved before their last commit; some records will repeat", lanes);
      }
    } finally {
      ids.forEach(this::release);
    }
  }

  @Override
  public void onPartitionsLost(Collection<TopicPartition> ids) {
    Set<Lane> lanes = lanesOf(ids);
    ids.forEach(this::release);
    if (!lanes.isEmpty()) {
      listener.lost(lanes);
    }
  }

  /** Skips lanes that are no longer assigned, since a commit there could rewind the new owner. */
  boolean commit(Map<Lane, Long> nextOffsets) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    for (PartitionState partition : assigned.values()) {
      Long offset = nextOffsets.get(partition.lane());
      if (offset != null) {
        offsets.put(partition.id(), new OffsetAndMetadata(offset));
      }
    }
    if (offsets.isEmpty() || isPreview) {
      return true;
    }
    try {
      consumer.commitSync(offsets, MAX_COMMIT_WAIT);
      offsets.forEach((id, offset) -> bounds.committed(id, offset.offset()));
      source.known.committed(offsets);
      commitFailed = false;
    } catch (RebalanceInProgressException | CommitFailedException | RetriableException e) {
      // The next poll completes a rebalance. If this is an outage, the health check reports it.
      commitFailed = true;
    }
    return !commitFailed;
  }

  /** Applies {@code on_offset_gone} to a partition whose log does not contain {@code offset}. */
  void handleOffsetGone(TopicPartition id, long offset) {
    PartitionState partition = assigned.get(id);
    if (partition == null) {
      return;
    }
    Lane lane = partition.lane();
    if (source.settings.onOffsetGone() == OnOffsetGone.FAIL) {
      throw KafkaErrors.OFFSET_GONE
          .because("the broker does not have this offset")
          .with(ErrorField.LANE, lane)
          .with(ErrorField.OFFSET, offset);
    }
    long earliest = consumer.beginningOffsets(List.of(id)).getOrDefault(id, 0L);
    LOG.log(WARNING, "Offset " + offset + " of " + lane + " is gone; going on from " + earliest);
    LaneMetrics.skipped(source.context.metrics(), lane).add(Math.max(0, earliest - offset));
    if (earliest > offset) {
      consumer.seek(id, earliest);
      partition.add(List.of(), earliest, System.nanoTime());
    } else {
      // A lane's offsets never go back, so to the engine this is a new lane under the old name.
      onPartitionsLost(List.of(id));
      assign(id, new OffsetAndMetadata(earliest));
    }
  }

  void publishLag() {
    for (PartitionState partition : assigned.values()) {
      if (!bounds.isFinite()) {
        consumer.currentLag(partition.id()).ifPresent(partition::updateConsumerLag);
      }
      if (partition.lag() >= 0) {
        lagGauge(partition).set((double) partition.lag());
      }
    }
  }

  /** Releases all partitions, so that the closing consumer's callbacks report nothing. */
  void close() {
    closed = true;
    List.copyOf(assigned.keySet()).forEach(this::release);
  }

  private static String describe(Map<TopicPartition, OffsetAndMetadata> starts) {
    return starts.entrySet().stream()
        .map(start -> PartitionState.laneOf(start.getKey()) + " at " + start.getValue().offset())
        .sorted()
        .collect(Collectors.joining(", "));
  }

  private boolean isReadToEnd() {
    return assigned.values().stream().allMatch(PartitionState::isReadToEnd);
  }

  private void assign(TopicPartition id, OffsetAndMetadata start) {
    consumer.seek(id, start);
    assigned.put(id, new PartitionState(id, start.offset(), bounds, System.nanoTime()));
  }

  private void release(TopicPartition id) {
    PartitionState partition = assigned.remove(id);
    if (partition != null) {
      bounds.released(partition);
      lagGauge(partition).remove();
    }
  }

  private Set<Lane> lanesOf(Collection<TopicPartition> ids) {
    return ids.stream()
        .filter(assigned::containsKey)
        .map(PartitionState::laneOf)
        .collect(Collectors.toSet());
  }

  /** Not cached: a worker that learns late of a loss removes the new owner's series. */
  private Metrics.Gauge lagGauge(PartitionState partition) {
    return LaneMetrics.lag(source.context.metrics(), partition.lane());
  }
}
