package dev.weir.kafka;

import dev.weir.api.Secret;
import dev.weir.api.error.ErrorField;
import dev.weir.toolkit.source.Bounds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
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
  private final Supplier<Admin> admin;
  private final KafkaSourceSettings settings;
  private final List<String> requiredTopics;
  private final PartitionAssignment assignment;
  private final Bounds<TopicPartition> bounds;

  /** How long to wait before probing: a quarter of the broker timeout. The probe gets the rest. */
  private final long silenceNanos;

  private long busyNanos = System.nanoTime();
  private long probedNanos = busyNanos;
  private @Nullable Probe probe;

  BrokerHealthCheck(
      Supplier<Admin> admin,
      KafkaSourceSettings settings,
      List<String> requiredTopics,
      PartitionAssignment assignment,
      Bounds<TopicPartition> bounds) {
    this.admin = admin;
    this.settings = settings;
    this.requiredTopics = requiredTopics;
    this.assignment = assignment;
    this.bounds = bounds;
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
    // A missing topic fails this request at once, whereas the request for its end offsets times
    // out.
    answer(sent.topics, String.join(", ", requiredTopics));
    if (sent.ends.isDone() && sent.commits.isDone()) {
      probe = null;
      answer(sent.ends, null).forEach(this::applyEndOffset);
      answer(sent.commits, "group " + settings.group()).forEach(this::applyCommit);
    }
  }

  private Probe send(Map<TopicPartition, OffsetSpec> silent) {
    Admin client = admin.get();
    return new Probe(
        future(client.describeTopics(requiredTopics).allTopicNames()),
        future(client.listOffsets(silent, new ListOffsetsOptions(isolationLevel())).all()),
        assignment.isPreview()
            ? CompletableFuture.completedFuture(Map.of())
            : future(
                client.listConsumerGroupOffsets(settings.group()).partitionsToOffsetAndMetadata()));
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
      bounds.committed(id, commit.offset());
    }
  }

  private <T> T answer(CompletableFuture<T> done, @Nullable String resource) {
    try {
      return done.join();
    } catch (CompletionException e) {
      throw KafkaErrors.translate(e, settings).with(ErrorField.RESOURCE, resource);
    }
  }

  private static <T> CompletableFuture<T> future(KafkaFuture<T> future) {
    return future.toCompletionStage().toCompletableFuture();
  }

  private record Probe(
      CompletableFuture<?> topics,
      CompletableFuture<Map<TopicPartition, ListOffsetsResultInfo>> ends,
      CompletableFuture<Map<TopicPartition, OffsetAndMetadata>> commits) {}
}
