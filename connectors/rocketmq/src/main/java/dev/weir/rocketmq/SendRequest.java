package dev.weir.rocketmq;

import static io.netty.buffer.ByteBufUtil.utf8Bytes;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageConst;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.header.SendMessageRequestHeader;

/** Messages that go to one queue in one request. The broker stores all of them, or none. */
record SendRequest(MessageQueue queue, List<OutgoingMessage> messages) {
  private static final int MAX_MESSAGES = 1_000;
  private static final int MAX_BYTES = 512 << 10;

  /** What the encoding and the broker add to each message, with the longest topic name. */
  private static final int OVERHEAD_BYTES = 246;

  /** A message that is ready to be sent, and the index of its row in the block. */
  record OutgoingMessage(int row, Message message) {
    /** Each name and each value is followed by a separator. */
    long propertiesBytes() {
      return message.getProperties().entrySet().stream()
          .mapToLong(each -> 2L + utf8Bytes(each.getKey()) + utf8Bytes(each.getValue()))
          .sum();
    }
  }

  /** Splits messages into requests. Brokers limit the size of a batch as they do a message's. */
  static List<SendRequest> split(
      List<OutgoingMessage> messages, int maxMessageBytes, Supplier<MessageQueue> nextQueue) {
    List<SendRequest> requests = new ArrayList<>();
    long room = 0;
    for (OutgoingMessage each : messages) {
      long bytes = OVERHEAD_BYTES + each.propertiesBytes() + each.message().getBody().length;
      if (bytes > room || requests.getLast().messages.size() == MAX_MESSAGES) {
        requests.add(new SendRequest(nextQueue.get(), new ArrayList<>()));
        room = Math.min(MAX_BYTES, maxMessageBytes);
      }
      requests.getLast().messages.add(each);
      room -= bytes;
    }
    return requests;
  }

  /** A single message is not sent as a batch, so that the broker can report it as invalid. */
  RemotingCommand toCommand() {
    List<Message> all = messages.stream().map(OutgoingMessage::message).toList();
    boolean isBatch = all.size() > 1;
    SendMessageRequestHeader header = new SendMessageRequestHeader();
    header.setProducerGroup(BrokerClient.PRODUCER_GROUP);
    // A broker creates a missing topic from the default topic. This one is then missing too.
    header.setDefaultTopic(queue.getTopic());
    header.setDefaultTopicQueueNums(1);
    header.setSysFlag(0);
    header.setFlag(0);
    header.setBornTimestamp(System.currentTimeMillis());
    header.setBatch(isBatch);
    header.setProperties(
        MessageDecoder.messageProperties2String(
            isBatch
                ? Map.of(MessageConst.PROPERTY_WAIT_STORE_MSG_OK, "true")
                : all.getFirst().getProperties()));
    RemotingCommand request = BrokerClient.request(RequestCode.SEND_MESSAGE, header, queue);
    request.setBody(isBatch ? MessageDecoder.encodeMessages(all) : all.getFirst().getBody());
    return request;
  }
}
