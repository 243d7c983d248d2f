package dev.weir.kafka;

import dev.weir.api.Secret;
import dev.weir.api.error.ErrorField;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Distinguishes an idle topic from a dead broker, which look the same to a consumer. When a reader
 * has fetched nothing for a while, this probes the partitions' leaders and the group's coordinator
 * without blocking. The replies also give the lag of paused partitions and the other members'
 * commits.
 */
final class BrokerHealthCheck {
  private final KafkaConnection source;
  private final KafkaSourceSettings settings;
  private final List<String> requiredTopics;
  private final PartitionAssignment assignment;

  /** How long to wait before probing: a quarter of the broker timeout. The probe gets the rest. */
  private final long silenceNanos;

  private long busyNanos = System.nanoTime();
  private long probedNanos = busyNanos;
  private @Nullable Probe probe;

  BrokerHealthCheck(
      KafkaConnection source, PartitionAssignment assignment, List<String> requiredTopics) {
    this.source = source;
    this.settings = source.settings;
    this.assignment = assignment;
    this.requiredTopics = requiredTopics;
    silenceNanos = settings.brokerTimeout().toNanos() / 4;
  }

  void probeIfSilent(long nowNanos) {
    Map<TopicPartition, OffsetSpec> silent = new HashMap<>();
    for (PartitionState partition : assignment.partitions()) {
      if (partition.isSilentSince(nowNanos - silenceNanos)) {
        silent.put(partition.id(), OffsetSpec.latest());
      } else if (!partition.isFetchedToEnd()) {
        busyNanos = nowNanos;
      }
    }
    boolean idle = nowNanos - busyNanos > silenceNanos && !assignment.isExhausted();
    boolean mayBeDown = idle || !silent.isEmpty() || assignment.hasCommitFailed();
    boolean due = mayBeDown && nowNanos - probedNanos >= silenceNanos;
    if (probe == null && (due || assignment.isWaitingForOthers())) {
      probedNanos = nowNanos;
      probe = send(silent);
    }
  }

  /** Applies the replies to the last probe once they have arrived, or throws its failure. */
  void checkProbe() {
    Probe sent = probe;
    if (sent == null || !sent.topics.isDone()) {
      return;
    }
    // A missing topic fails this request at once, but the one for its end offsets only times out.
    answer(sent.topics, String.join(", ", requiredTopics));
    if (sent.ends.isDone() && sent.commits.isDone()) {
      probe = null;
      answer(sent.ends, null).forEach(this::applyEndOffset);
      answer(sent.commits, "group " + settings.group()).forEach(this::applyCommit);
    }
  }

  private Probe send(Map<TopicPartition, OffsetSpec> silent) {
    Admin client = source.admin();
    return new Probe(
        client.describeTopics(requiredTopics).allTopicNames(),
        client.listOffsets(silent, new ListOffsetsOptions(isolationLevel())).all(),
        source.context.isPreview()
            ? KafkaFuture.completedFuture(Map.of())
            : client.listConsumerGroupOffsets(settings.group()).partitionsToOffsetAndMetadata());
  }

  private IsolationLevel isolationLevel() {
    Secret level = settings.properties().get("isolation.level");
    return level != null && level.reveal().strip().equals("read_uncommitted")
        ? IsolationLevel.READ_UNCOMMITTED
        : IsolationLevel.READ_COMMITTED;
  }

  private void applyEndOffset(TopicPartition id, ListOffsetsResultInfo end) {
    PartitionState partition = assignment.get(id);
    if (partition != null) {
      partition.updateLogEnd(end.offset());
    }
  }

  private void applyCommit(TopicPartition id, @Nullable OffsetAndMetadata commit) {
    if (commit != null) {
      source.bounds.committed(id, commit.offset());
    }
  }

  private <T> T answer(KafkaFuture<T> done, @Nullable String resource) {
    try {
      return done.toCompletionStage().toCompletableFuture().join();
    } catch (CompletionException e) {
      throw KafkaErrors.translate(e, settings).with(ErrorField.RESOURCE, resource);
    }
  }

  private record Probe(
      KafkaFuture<?> topics,
      KafkaFuture<Map<TopicPartition, ListOffsetsResultInfo>> ends,
      KafkaFuture<Map<TopicPartition, OffsetAndMetadata>> commits) {}
}
