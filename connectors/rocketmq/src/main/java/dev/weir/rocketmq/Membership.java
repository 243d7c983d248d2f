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
 * One reader's place in its consumer group. Brokers only list the members, and each member works
 * out its own share. A queue changes hands through the broker's lock on it, which its old owner
 * gives up after its last commit.
 */
final class Membership {
  private static final AllocateMessageQueueStrategy EVENLY = new AllocateMessageQueueAveragely();
  private static final Duration MAX_LEAVE_WAIT = Duration.ofSeconds(2);

  private final Run run;
  private final Brokers brokers;
  private final String group;
  private final String id;
  private final HeartbeatData heartbeat = new HeartbeatData();
  private List<String> members = List.of();
  private Set<MessageQueue> locks = Set.of();

  Membership(Run run, Brokers brokers, int worker) {
    this.run = run;
    this.brokers = brokers;
    group = run.settings().group();
    id = run.id() + "@" + worker;
    heartbeat.setClientID(id);
    heartbeat.getConsumerDataSet().add(describeConsumer());
  }

  /** Joins, or stays. A broker counts a member until its connection ends or is long silent. */
  void beat(Route route) {
    for (String broker : route.masters().keySet()) {
      brokers.call(broker, Brokers.request(RequestCode.HEART_BEAT, heartbeat), "group " + group);
    }
  }

  /** This member's queues, by the rule that RocketMQ's own consumers use by default. */
  Set<MessageQueue> share(Route route) {
    List<String> current = listMembers(route);
    if (!current.contains(id)) {
      beat(route);
      current = listMembers(route);
    }
    if (!current.contains(id)) {
      throw RocketMqErrors.noSuchGroup().with(ErrorField.RESOURCE, group);
    }
    for (String member : members) {
      if (!current.contains(member)) {
        // If it crashed, its locks would last for another minute.
        unlock(member, route.readable());
      }
    }
    members = current;
    Set<MessageQueue> share = new HashSet<>();
    for (List<MessageQueue> queues : groupBy(route.readable(), MessageQueue::getTopic).values()) {
      share.addAll(EVENLY.allocate(group, id, queues, members));
    }
    return share;
  }

  /** Whether no other process is in the group, so that any lock of another's is a dead one's. */
  boolean isOnlyProcess() {
    return members.stream().allMatch(member -> member.startsWith(run.id()));
  }

  /** Takes or renews the locks of these queues, gives up all others, and returns those it has. */
  Set<MessageQueue> lockOnly(Set<MessageQueue> queues) {
    unlock(id, locks.stream().filter(queue -> !queues.contains(queue)).toList());
    Set<MessageQueue> granted = new HashSet<>();
    locks = queues;
    groupBy(queues, MessageQueue::getBrokerName)
        .forEach((broker, own) -> granted.addAll(lock(broker, own)));
    return granted;
  }

  /** Gives up the locks where that is quick. The member has left once its connections close. */
  void leave() {
    unlock(id, locks);
    locks = Set.of();
  }

  private List<String> listMembers(Route route) {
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
    byte[] body = brokers.succeeded(broker, reply, "group " + group).getBody();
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
        brokers.call(broker, Brokers.request(RequestCode.LOCK_BATCH_MQ, body), "group " + group);
    return RemotingSerializable.decode(reply.getBody(), LockBatchResponseBody.class)
        .getLockOKMQSet();
  }

  /** A lock that is not given up expires, so a failure here only delays the next owner. */
  private void unlock(String member, Collection<MessageQueue> queues) {
    List<CompletableFuture<?>> replies = new ArrayList<>();
    groupBy(queues, MessageQueue::getBrokerName)
        .forEach(
            (broker, own) -> {
              UnlockBatchRequestBody body = new UnlockBatchRequestBody();
              body.setConsumerGroup(group);
              body.setClientId(member);
              body.setMqSet(new HashSet<>(own));
              RemotingCommand request = Brokers.request(RequestCode.UNLOCK_BATCH_MQ, body);
              replies.add(brokers.sendIfConnected(broker, request, MAX_LEAVE_WAIT));
            });
    replies.forEach(CompletableFuture::join);
  }

  private ConsumerData describeConsumer() {
    ConsumerData consumer = new ConsumerData();
    consumer.setGroupName(group);
    consumer.setConsumeType(ConsumeType.CONSUME_ACTIVELY);
    consumer.setMessageModel(MessageModel.CLUSTERING);
    consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
    for (String topic : run.settings().topics()) {
      consumer.getSubscriptionDataSet().add(new SubscriptionData(topic, run.tagExpression()));
    }
    return consumer;
  }

  private static Map<String, List<MessageQueue>> groupBy(
      Collection<MessageQueue> queues, Function<MessageQueue, String> part) {
    return queues.stream().collect(groupingBy(part));
  }
}
