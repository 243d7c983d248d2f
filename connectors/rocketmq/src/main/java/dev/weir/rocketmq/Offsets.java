package dev.weir.rocketmq;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RemotingSerializable;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.body.GroupList;
import org.apache.rocketmq.remoting.protocol.header.GetMaxOffsetRequestHeader;
import org.apache.rocketmq.remoting.protocol.header.QueryConsumerOffsetRequestHeader;
import org.apache.rocketmq.remoting.protocol.header.QueryTopicConsumeByWhoRequestHeader;
import org.apache.rocketmq.remoting.protocol.header.UpdateConsumerOffsetRequestHeader;

/** The offsets that brokers keep. The requests for all queues are sent before any is awaited. */
final class Offsets {
  private final Brokers brokers;
  private final String group;

  /** The queues whose offset the broker has been seen to keep. */
  private final Set<MessageQueue> kept = new HashSet<>();

  Offsets(Brokers brokers, String group) {
    this.brokers = brokers;
    this.group = group;
  }

  /** Leaves out the queues for which the group has no offset. */
  Map<MessageQueue, Long> committed(Collection<MessageQueue> queues) {
    Map<MessageQueue, Long> offsets = new HashMap<>();
    askEach(queues, this::committedRequest)
        .forEach(
            (queue, reply) -> {
              if (reply.getCode() != ResponseCode.QUERY_NOT_FOUND) {
                offsets.put(queue, offsetIn(queue, reply));
              }
            });
    return offsets;
  }

  /**
   * As {@link #committed}, for a caller that has not joined the group. A broker of version 4 gives
   * a group that has no offset 0, as if it had committed that. So where all offsets are 0, they
   * count only if a broker knows the group as a reader of the topic.
   */
  Map<MessageQueue, Long> committedBeforeJoining(Collection<MessageQueue> queues) {
    Map<MessageQueue, Long> offsets = committed(queues);
    boolean areReal =
        offsets.values().stream().anyMatch(offset -> offset > 0)
            || offsets.keySet().stream().anyMatch(this::mayKnowGroup);
    return areReal ? offsets : new HashMap<>();
  }

  /** The offset that each queue's next message will get. */
  Map<MessageQueue, Long> ends(Collection<MessageQueue> queues) {
    Map<MessageQueue, Long> offsets = new HashMap<>();
    askEach(queues, Offsets::endRequest)
        .forEach((queue, reply) -> offsets.put(queue, offsetIn(queue, reply)));
    return offsets;
  }

  /**
   * When a group's first commits to a topic reach a broker together, it can acknowledge them all
   * and keep only some. So each queue's first is read back, and repeated if it is missing.
   */
  void commit(Map<MessageQueue, Long> offsets) {
    store(offsets.keySet(), offsets);
    Set<MessageQueue> doubtful = new HashSet<>(offsets.keySet());
    doubtful.removeAll(kept);
    kept.addAll(committed(doubtful).keySet());
    doubtful.removeAll(kept);
    store(doubtful, offsets);
  }

  /** An ACL of version 5 may forbid the question, but such a broker makes up no offsets. */
  private boolean mayKnowGroup(MessageQueue queue) {
    QueryTopicConsumeByWhoRequestHeader header = new QueryTopicConsumeByWhoRequestHeader();
    header.setTopic(queue.getTopic());
    RemotingCommand request =
        RemotingCommand.createRequestCommand(RequestCode.QUERY_TOPIC_CONSUME_BY_WHO, header);
    RemotingCommand reply = brokers.send(queue.getBrokerName(), request).await();
    return reply.getCode() != ResponseCode.SUCCESS
        || RemotingSerializable.decode(reply.getBody(), GroupList.class)
            .getGroupList()
            .contains(group);
  }

  private void store(Set<MessageQueue> queues, Map<MessageQueue, Long> offsets) {
    askEach(queues, queue -> commitRequest(queue, requireNonNull(offsets.get(queue))))
        .forEach(this::succeeded);
  }

  private Map<MessageQueue, RemotingCommand> askEach(
      Collection<MessageQueue> queues, Function<MessageQueue, RemotingCommand> request) {
    Map<MessageQueue, Link.Call> calls = new HashMap<>();
    queues.forEach(
        queue -> calls.put(queue, brokers.send(queue.getBrokerName(), request.apply(queue))));
    Map<MessageQueue, RemotingCommand> replies = new HashMap<>();
    calls.forEach((queue, call) -> replies.put(queue, call.await()));
    return replies;
  }

  private RemotingCommand succeeded(MessageQueue queue, RemotingCommand reply) {
    return brokers.succeeded(
        queue.getBrokerName(), reply, "topic " + queue.getTopic() + ", group " + group);
  }

  private long offsetIn(MessageQueue queue, RemotingCommand reply) {
    return Long.parseLong(succeeded(queue, reply).getExtFields().get("offset"));
  }

  private RemotingCommand committedRequest(MessageQueue queue) {
    QueryConsumerOffsetRequestHeader header = new QueryConsumerOffsetRequestHeader();
    header.setConsumerGroup(group);
    header.setSetZeroIfNotFound(false);
    return Brokers.request(RequestCode.QUERY_CONSUMER_OFFSET, header, queue);
  }

  private static RemotingCommand endRequest(MessageQueue queue) {
    return Brokers.request(RequestCode.GET_MAX_OFFSET, new GetMaxOffsetRequestHeader(), queue);
  }

  private RemotingCommand commitRequest(MessageQueue queue, long offset) {
    UpdateConsumerOffsetRequestHeader header = new UpdateConsumerOffsetRequestHeader();
    header.setConsumerGroup(group);
    header.setCommitOffset(offset);
    return Brokers.request(RequestCode.UPDATE_CONSUMER_OFFSET, header, queue);
  }
}
