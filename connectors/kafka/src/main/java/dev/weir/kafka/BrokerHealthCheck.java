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
 * Tells a quiet topic from a dead broker, which look the same to a consumer. When a reader has
 * heard nothing for a while, this asks the partitions' leaders and the group's coordinator, without
 * blocking. The answers also give the lag of paused partitions, and the other members' commits.
 */
final class BrokerHealthCheck {
  private final Supplier<Admin> admin;
  private final KafkaSourceSettings settings;
  private final List<String> requiredTopics;
  private final PartitionAssignment assignment;
  private final Bounds<TopicPartition> bounds;

  /** A quarter of the broker timeout. A probe has the rest. */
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

  void probeIfInDoubt(long nowNanos) {
    Map<TopicPartition, OffsetSpec> silent = new HashMap<>();
    for (PartitionState partition : assignment.partitions()) {
      if (partition.isSilentSince(nowNanos - silenceNanos)) {
        silent.put(partition.id(), OffsetSpec.latest());
      } else if (!partition.isFetchedToEnd()) {
        busyNanos = nowNanos;
      }
    }
    boolean idle = nowNanos - busyNanos > silenceNanos && !assignment.isExhausted();
    boolean inDoubt = idle || !silent.isEmpty() || assignment.hasCommitFailed();
    boolean due = inDoubt && nowNanos - probedNanos >= silenceNanos;
    if (probe == null && (due || assignment.isWaitingForOthers())) {
      probedNanos = nowNanos;
      probe = send(silent);
    }
  }

  /** Applies the answers to the last probe once they are in, or throws what it met. */
  void collect() {
    Probe sent = probe;
    if (sent == null || !sent.topics.isDone()) {
      return;
    }
    // A missing topic is known at once, whereas the question about its ends times out.
    answer(sent.topics, String.join(", ", requiredTopics));
    if (sent.ends.isDone() && sent.commits.isDone()) {
      probe = null;
      answer(sent.ends, null).forEach(this::sawEnd);
      answer(sent.commits, "group " + settings.group()).forEach(this::sawCommit);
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

  private void sawEnd(TopicPartition id, ListOffsetsResultInfo end) {
    PartitionState partition = assignment.get(id);
    if (partition != null) {
      partition.sawLogEnd(end.offset());
    }
  }

  private void sawCommit(TopicPartition id, @Nullable OffsetAndMetadata commit) {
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
