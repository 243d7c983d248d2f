package dev.weir.acceptance;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** A consumer group as the broker sees it. */
public record ConsumerGroup(Admin admin, String name) {
  /** The sum of the committed offsets, which in a topic with no gaps is a number of messages. */
  long committed() {
    return join(admin.listConsumerGroupOffsets(name).partitionsToOffsetAndMetadata())
        .values()
        .stream()
        .mapToLong(OffsetAndMetadata::offset)
        .sum();
  }

  public void awaitCommitted(long messages) {
    Waits.await(messages + " committed messages").until(this::committed, sum -> sum >= messages);
  }

  /** Waits for a commit that is later than this call. */
  void awaitProgress() {
    awaitCommitted(committed() + 1);
  }

  ConsumerGroupDescription describe() {
    return requireNonNull(join(admin.describeConsumerGroups(List.of(name)).all()).get(name));
  }

  /** The members that own partitions, or none while the group is rebalancing. */
  List<String> owners() {
    ConsumerGroupDescription group = describe();
    if (group.groupState() != GroupState.STABLE) {
      return List.of();
    }
    return group.members().stream()
        .filter(member -> !member.assignment().topicPartitions().isEmpty())
        .map(MemberDescription::consumerId)
        .toList();
  }

  List<String> awaitOwners(int count) {
    return Waits.await(count + " members that own partitions")
        .ignoreExceptionsMatching(e -> e.getCause() instanceof GroupIdNotFoundException)
        .until(this::owners, owners -> owners.size() == count);
  }

  private static <T> T join(KafkaFuture<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }
}
