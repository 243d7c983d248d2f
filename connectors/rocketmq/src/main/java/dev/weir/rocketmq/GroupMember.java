package dev.weir.rocketmq;

import static java.util.stream.Collectors.groupingBy;

import dev.weir.api.error.ErrorField;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.rocketmq.client.consumer.AllocateMessageQueueStrategy;
import org.apache.rocketmq.client.consumer.rebalance.AllocateMessageQueueAveragely;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RemotingSerializable;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.body.LockBatchRequestBody;
import org.apache.rocketmq.remoting.protocol.body.LockBatchResponseBody;
import org.apache.rocketmq.remoting.protocol.body.UnlockBatchRequestBody;
import org.apache.rocketmq.remoting.protocol.header.GetConsumerListByGroupRequestHeader;
import org.apache.rocketmq.remoting.protocol.header.GetConsumerListByGroupResponseBody;
import org.apache.rocketmq.remoting.protocol.heartbeat.ConsumeType;
import org.apache.rocketmq.remoting.protocol.heartbeat.ConsumerData;
import org.apache.rocketmq.remoting.protocol.heartbeat.HeartbeatData;
import org.apache.rocketmq.remoting.protocol.heartbeat.MessageModel;
import org.apache.rocketmq.remoting.protocol.heartbeat.SubscriptionData;

/**
 * One reader's membership of its consumer group. Brokers only list the members, and each member
 * computes its own queues. A new owner waits for the broker's lock on a queue, which the old owner
 * releases after its last commit.
 */
final class GroupMember {
  private static final AllocateMessageQueueStrategy EVENLY = new AllocateMessageQueueAveragely();
  private static final Duration MAX_LEAVE_WAIT = Duration.ofSeconds(2);

  private final ConsumerContext consumer;
  private final BrokerClient brokers;
  private final String group;
  private final String id;
  private final HeartbeatData heartbeatData = new HeartbeatData();
  private List<String> members = List.of();
  private Set<MessageQueue> locks = Set.of();

  GroupMember(ConsumerContext consumer, BrokerClient brokers, int worker) {
    this.consumer = consumer;
    this.brokers = brokers;
    group = consumer.settings().group();
    id = consumer.clientIdPrefix() + "@" + worker;
    heartbeatData.setClientID(id);
    heartbeatData.getConsumerDataSet().add(describeConsumer());
  }

  /** Joins the group, or stays in it. A broker drops a member that disconnects or falls silent. */
  void heartbeat(TopicRoute route) {
    for (String broker : route.masters().keySet()) {
      brokers.call(
          broker, BrokerClient.request(RequestCode.HEART_BEAT, heartbeatData), "group " + group);
    }
  }

  /** This member's queues, by the rule that RocketMQ's own consumers use by default. */
  Set<MessageQueue> allocateQueues(TopicRoute route) {
    List<String> current = listMembers(route);
    if (!current.contains(id)) {
      heartbeat(route);
      current = listMembers(route);
    }
    if (!current.contains(id)) {
      throw RocketMqErrors.noSuchGroup().with(ErrorField.RESOURCE, group);
    }
    for (String member : members) {
      if (!current.contains(member)) {
        // If that member has crashed, its locks would last for another minute.
        unlock(member, route.readable());
      }
    }
    members = current;
    Set<MessageQueue> allocated = new HashSet<>();
    for (List<MessageQueue> queues : groupBy(route.readable(), MessageQueue::getTopic).values()) {
      allocated.addAll(EVENLY.allocate(group, id, queues, members));
    }
    return allocated;
  }

  /** Whether no other process is in the group. Any foreign lock is then left over from a crash. */
  boolean isOnlyProcess() {
    return members.stream().allMatch(member -> member.startsWith(consumer.clientIdPrefix()));
  }

  /** Takes or renews the locks of these queues, releases all others, and returns those granted. */
  Set<MessageQueue> setLocks(Set<MessageQueue> queues) {
    unlock(id, locks.stream().filter(queue -> !queues.contains(queue)).toList());
    Set<MessageQueue> granted = new HashSet<>();
    locks = queues;
    groupBy(queues, MessageQueue::getBrokerName)
        .forEach((broker, own) -> granted.addAll(lock(broker, own)));
    return granted;
  }

  /** Releases the locks on the connected brokers. Closing the connections then leaves the group. */
  void leave() {
    unlock(id, locks);
    locks = Set.of();
  }

  private List<String> listMembers(TopicRoute route) {
    GetConsumerListByGroupRequestHeader header = new GetConsumerListByGroupRequestHeader();
    header.setConsumerGroup(group);
    RemotingCommand request =
        RemotingCommand.createRequestCommand(RequestCode.GET_CONSUMER_LIST_BY_GROUP, header);
    String broker = route.masters().firstKey();
    RemotingCommand reply = brokers.send(broker, request).await();
    // That is how a broker says that the group has no members.
    if (reply.getCode() == ResponseCode.SYSTEM_ERROR) {
      return List.of();
    }
    byte[] body = brokers.requireSuccess(broker, reply, "group " + group).getBody();
    return RemotingSerializable.decode(body, GetConsumerListByGroupResponseBody.class)
        .getConsumerIdList()
        .stream()
        .distinct()
        .sorted()
        .toList();
  }

  private Set<MessageQueue> lock(String broker, List<MessageQueue> queues) {
    LockBatchRequestBody body = new LockBatchRequestBody();
    body.setConsumerGroup(group);
    body.setClientId(id);
    body.setMqSet(new HashSet<>(queues));
    RemotingCommand reply =
        brokers.call(
            broker, BrokerClient.request(RequestCode.LOCK_BATCH_MQ, body), "group " + group);
    return RemotingSerializable.decode(reply.getBody(), LockBatchResponseBody.class)
        .getLockOKMQSet();
  }

  /** A lock that is not released expires, so a failure here only delays the next owner. */
  private void unlock(String member, Collection<MessageQueue> queues) {
    List<CompletableFuture<?>> replies = new ArrayList<>();
    groupBy(queues, MessageQueue::getBrokerName)
        .forEach(
            (broker, own) -> {
              UnlockBatchRequestBody body = new UnlockBatchRequestBody();
              body.setConsumerGroup(group);
              body.setClientId(member);
              body.setMqSet(new HashSet<>(own));
              RemotingCommand request = BrokerClient.request(RequestCode.UNLOCK_BATCH_MQ, body);
              replies.add(brokers.sendIfConnected(broker, request, MAX_LEAVE_WAIT));
            });
    replies.forEach(CompletableFuture::join);
  }

  private ConsumerData describeConsumer() {
    ConsumerData data = new ConsumerData();
    data.setGroupName(group);
    data.setConsumeType(ConsumeType.CONSUME_ACTIVELY);
    data.setMessageModel(MessageModel.CLUSTERING);
    data.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
    for (String topic : consumer.settings().topics()) {
      data.getSubscriptionDataSet().add(new SubscriptionData(topic, consumer.tagExpression()));
    }
    return data;
  }

  private static Map<String, List<MessageQueue>> groupBy(
      Collection<MessageQueue> queues, Function<MessageQueue, String> part) {
    return queues.stream().collect(groupingBy(part));
  }
}
