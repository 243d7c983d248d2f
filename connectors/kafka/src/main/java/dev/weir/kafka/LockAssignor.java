package dev.weir.kafka;

import static java.util.Comparator.comparingInt;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.TopicPartition;

/**
 * Assigns the first partition to its current owner, or else to any member, and nothing to the
 * others. It serves {@link GroupLock}, and is public only because the Kafka client instantiates it.
 */
public final class LockAssignor implements ConsumerPartitionAssignor {
  @Override
  public GroupAssignment assign(Cluster cluster, GroupSubscription group) {
    Map<String, Subscription> members = group.groupSubscription();
    Map.Entry<String, Subscription> holder =
        Collections.max(
            members.entrySet(), comparingInt(member -> member.getValue().ownedPartitions().size()));
    List<TopicPartition> firstPartition =
        List.of(new TopicPartition(holder.getValue().topics().getFirst(), 0));
    Map<String, Assignment> assignments = new HashMap<>();
    members.keySet().forEach(id -> assignments.put(id, new Assignment(List.of())));
    assignments.put(holder.getKey(), new Assignment(firstPartition));
    return new GroupAssignment(assignments);
  }

  /** Under the eager protocol the holder would give its partition up whenever another asks. */
  @Override
  public List<RebalanceProtocol> supportedProtocols() {
    return List.of(RebalanceProtocol.COOPERATIVE);
  }

  @Override
  public String name() {
    return "weir-lock";
  }
}
