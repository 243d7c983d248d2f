package dev.weir.rocketmq;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;
import static org.apache.rocketmq.remoting.protocol.RemotingCommand.createRequestCommand;
import static org.apache.rocketmq.remoting.protocol.RemotingSerializable.decode;

import dev.weir.api.error.ErrorField;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.rocketmq.client.consumer.rebalance.AllocateMessageQueueAveragely;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.body.LockBatchRequestBody;
import org.apache.rocketmq.remoting.protocol.body.LockBatchResponseBody;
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
  private static final Duration UNLOCK_TIMEOUT = Duration.ofSeconds(2);

  private final RocketMqSourceConnection source;
  private final BrokerClient brokers;
  private final String group;
  private final String id;
  private final HeartbeatData heartbeat = new HeartbeatData();
  private List<String> members = List.of();
  private Set<MessageQueue> locks = Set.of();

  GroupMember(RocketMqSourceConnection source, BrokerClient brokers, int worker) {
    this.source = source;
    this.brokers = brokers;
    group = source.settings.group();
    id = source.clientIdPrefix + "@" + worker;
    ConsumerData consumer = new ConsumerData();
    consumer.setGroupName(group);
    consumer.setConsumeType(ConsumeType.CONSUME_ACTIVELY);
    consumer.setMessageModel(MessageModel.CLUSTERING);
    consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
    String tags = source.settings.tagExpression();
    for (String topic : source.topics()) {
      consumer.getSubscriptionDataSet().add(new SubscriptionData(topic, tags));
    }
    heartbeat.setClientID(id);
    heartbeat.getConsumerDataSet().add(consumer);
  }

  /** Joins the group, or stays in it. A broker drops a member that disconnects or falls silent. */
  void heartbeat() {
    for (String broker : source.route().masters().keySet()) {
      call(broker, BrokerClient.request(RequestCode.HEART_BEAT, heartbeat));
    }
  }

  /** This member's queues, by the rule that RocketMQ's own consumers use by default. */
  Set<MessageQueue> allocateQueues() {
    TopicRoute route = source.route();
    List<String> current = listMembers(route);
    if (!current.contains(id)) {
      heartbeat();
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
    var strategy = new AllocateMessageQueueAveragely();
    return route.readable().stream().collect(groupingBy(MessageQueue::getTopic)).values().stream()
        .flatMap(queues -> strategy.allocate(group, id, queues, members).stream())
        .collect(toSet());
  }

  /** Whether no other process is in the group. Any foreign lock is then left over from a crash. */
  boolean isOnlyProcess() {
    return members.stream().allMatch(member -> member.startsWith(source.clientIdPrefix));
  }

  /** Takes or renews the locks of these queues, releases all others, and returns those granted. */
  Set<MessageQueue> setLocks(Set<MessageQueue> queues) {
    unlock(id, locks.stream().filter(queue -> !queues.contains(queue)).toList());
    locks = queues;
    Set<MessageQueue> granted = new HashSet<>();
    for (var request : lockRequests(RequestCode.LOCK_BATCH_MQ, id, queues).entrySet()) {
      byte[] body = call(request.getKey(), request.getValue()).getBody();
      granted.addAll(decode(body, LockBatchResponseBody.class).getLockOKMQSet());
    }
    return granted;
  }

  private List<String> listMembers(TopicRoute route) {
    GetConsumerListByGroupRequestHeader header = new GetConsumerListByGroupRequestHeader();
    header.setConsumerGroup(group);
    var request = createRequestCommand(RequestCode.GET_CONSUMER_LIST_BY_GROUP, header);
    String broker = route.masters().firstKey();
    RemotingCommand reply = brokers.exchange(broker, request);
    // A broker answers with this code if the group has no members.
    if (reply.getCode() == ResponseCode.SYSTEM_ERROR) {
      return List.of();
    }
    byte[] body = brokers.requireSuccess(broker, reply, "group " + group).getBody();
    var list = decode(body, GetConsumerListByGroupResponseBody.class);
    return list.getConsumerIdList().stream().distinct().sorted().toList();
  }

  /** A lock that is not released expires, so a failure here only delays the next owner. */
  private void unlock(String member, Collection<MessageQueue> queues) {
    List<CompletableFuture<?>> replies = new ArrayList<>();
    for (var request : lockRequests(RequestCode.UNLOCK_BATCH_MQ, member, queues).entrySet()) {
      replies.add(brokers.sendIfConnected(request.getKey(), request.getValue(), UNLOCK_TIMEOUT));
    }
    replies.forEach(CompletableFuture::join);
  }

  /** One request for each broker of these queues. Locking and unlocking take the same body. */
  private Map<String, RemotingCommand> lockRequests(
      int code, String member, Collection<MessageQueue> queues) {
    Map<String, RemotingCommand> requests = new HashMap<>();
    var byBroker = queues.stream().collect(groupingBy(MessageQueue::getBrokerName, toSet()));
    for (var own : byBroker.entrySet()) {
      LockBatchRequestBody body = new LockBatchRequestBody();
      body.setConsumerGroup(group);
      body.setClientId(member);
      body.setMqSet(own.getValue());
      requests.put(own.getKey(), BrokerClient.request(code, body));
    }
    return requests;
  }

  private RemotingCommand call(String broker, RemotingCommand request) {
    return brokers.requireSuccess(broker, brokers.exchange(broker, request), "group " + group);
  }
}
