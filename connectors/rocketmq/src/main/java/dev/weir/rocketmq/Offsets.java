package dev.weir.rocketmq;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.header.GetMaxOffsetRequestHeader;
import org.apache.rocketmq.remoting.protocol.header.QueryConsumerOffsetRequestHeader;
import org.apache.rocketmq.remoting.protocol.header.UpdateConsumerOffsetRequestHeader;

/** The offsets that brokers keep. The requests for all queues are sent before any is awaited. */
final class Offsets {
  private final Brokers brokers;
  private final String group;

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

  /** The offset that each queue's next message will get. */
  Map<MessageQueue, Long> ends(Collection<MessageQueue> queues) {
    Map<MessageQueue, Long> offsets = new HashMap<>();
    askEach(queues, Offsets::endRequest)
        .forEach((queue, reply) -> offsets.put(queue, offsetIn(queue, reply)));
    return offsets;
  }

  void commit(Map<MessageQueue, Long> offsets) {
    askEach(offsets.keySet(), queue -> commitRequest(queue, requireNonNull(offsets.get(queue))))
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
