package dev.weir.rocketmq;

import static java.util.Objects.requireNonNull;
import static org.apache.rocketmq.remoting.protocol.RemotingCommand.createRequestCommand;
import static org.apache.rocketmq.remoting.protocol.RemotingSerializable.decode;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.body.GroupList;
import org.apache.rocketmq.remoting.protocol.header.GetMaxOffsetRequestHeader;
import org.apache.rocketmq.remoting.protocol.header.QueryConsumerOffsetRequestHeader;
import org.apache.rocketmq.remoting.protocol.header.QueryTopicConsumeByWhoRequestHeader;
import org.apache.rocketmq.remoting.protocol.header.UpdateConsumerOffsetRequestHeader;

/** Reads and commits offsets. It sends the requests for all queues before it awaits a reply. */
final class OffsetClient {
  private final BrokerClient brokers;
  private final String group;

  /** The queues for which a committed offset has been read back. */
  private final Set<MessageQueue> confirmed = new HashSet<>();

  OffsetClient(BrokerClient brokers, String group) {
    this.brokers = brokers;
    this.group = group;
  }

  /** Leaves out the queues for which the group has no offset. */
  Map<MessageQueue, Long> committed(Collection<MessageQueue> queues) {
    Map<MessageQueue, RemotingCommand> replies = requestEach(queues, this::committedRequest);
    replies.values().removeIf(reply -> reply.getCode() == ResponseCode.QUERY_NOT_FOUND);
    return offsetsIn(replies);
  }

  /**
   * As {@link #committed}, for a caller that has not joined the group. A broker of version 4
   * answers 0 for a group that has no offset, as if it had committed that. So where all offsets are
   * 0, they count only if a broker knows the group as a reader of the topic.
   */
  Map<MessageQueue, Long> committedBeforeJoining(Collection<MessageQueue> queues) {
    Map<MessageQueue, Long> offsets = committed(queues);
    boolean areCommitted =
        offsets.values().stream().anyMatch(offset -> offset > 0)
            || offsets.keySet().stream().anyMatch(this::mayKnowGroup);
    return areCommitted ? offsets : new HashMap<>();
  }

  /** The offset that each queue's next message will get. */
  Map<MessageQueue, Long> ends(Collection<MessageQueue> queues) {
    return offsetsIn(requestEach(queues, OffsetClient::endRequest));
  }

  /**
   * When a group's first commits to a topic reach a broker together, it can acknowledge them all
   * and keep only some. So each queue's first commit is read back, and repeated if it is missing.
   */
  void commit(Map<MessageQueue, Long> offsets) {
    store(offsets);
    Map<MessageQueue, Long> unconfirmed = new HashMap<>(offsets);
    unconfirmed.keySet().removeAll(confirmed);
    confirmed.addAll(committed(unconfirmed.keySet()).keySet());
    unconfirmed.keySet().removeAll(confirmed);
    store(unconfirmed);
  }

  /** True also if an ACL forbids the request: that is version 5, which invents no offsets. */
  private boolean mayKnowGroup(MessageQueue queue) {
    QueryTopicConsumeByWhoRequestHeader header = new QueryTopicConsumeByWhoRequestHeader();
    header.setTopic(queue.getTopic());
    var request = createRequestCommand(RequestCode.QUERY_TOPIC_CONSUME_BY_WHO, header);
    RemotingCommand reply = brokers.exchange(queue.getBrokerName(), request);
    return reply.getCode() != ResponseCode.SUCCESS
        || decode(reply.getBody(), GroupList.class).getGroupList().contains(group);
  }

  private void store(Map<MessageQueue, Long> offsets) {
    requestEach(offsets.keySet(), queue -> commitRequest(queue, requireNonNull(offsets.get(queue))))
        .forEach(this::requireSuccess);
  }

  private Map<MessageQueue, RemotingCommand> requestEach(
      Collection<MessageQueue> queues, Function<MessageQueue, RemotingCommand> request) {
    Map<MessageQueue, CompletableFuture<RemotingCommand>> pending = new HashMap<>();
    for (MessageQueue queue : queues) {
      pending.put(queue, brokers.send(queue.getBrokerName(), request.apply(queue), Duration.ZERO));
    }
    Map<MessageQueue, RemotingCommand> replies = new HashMap<>();
    pending.forEach((queue, reply) -> replies.put(queue, RemotingConnection.await(reply)));
    return replies;
  }

  private void requireSuccess(MessageQueue queue, RemotingCommand reply) {
    String resource = "topic " + queue.getTopic() + ", group " + group;
    brokers.requireSuccess(queue.getBrokerName(), reply, resource);
  }

  private Map<MessageQueue, Long> offsetsIn(Map<MessageQueue, RemotingCommand> replies) {
    replies.forEach(this::requireSuccess);
    Map<MessageQueue, Long> offsets = new HashMap<>();
    replies.forEach(
        (queue, reply) -> offsets.put(queue, Long.valueOf(reply.getExtFields().get("offset"))));
    return offsets;
  }

  private RemotingCommand committedRequest(MessageQueue queue) {
    QueryConsumerOffsetRequestHeader header = new QueryConsumerOffsetRequestHeader();
    header.setConsumerGroup(group);
    header.setSetZeroIfNotFound(false);
    return BrokerClient.request(RequestCode.QUERY_CONSUMER_OFFSET, header, queue);
  }

  private static RemotingCommand endRequest(MessageQueue queue) {
    return BrokerClient.request(RequestCode.GET_MAX_OFFSET, new GetMaxOffsetRequestHeader(), queue);
  }

  private RemotingCommand commitRequest(MessageQueue queue, long offset) {
    UpdateConsumerOffsetRequestHeader header = new UpdateConsumerOffsetRequestHeader();
    header.setConsumerGroup(group);
    header.setCommitOffset(offset);
    return BrokerClient.request(RequestCode.UPDATE_CONSUMER_OFFSET, header, queue);
  }
}
