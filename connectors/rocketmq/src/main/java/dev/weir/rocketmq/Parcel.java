package dev.weir.rocketmq;

import dev.weir.rocketmq.Messages.Outgoing;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageConst;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.header.SendMessageRequestHeader;

/** Messages that go to one queue in one request, and so share their fate. */
final class Parcel {
  private static final int MAX_MESSAGES = 1_000;
  private static final int MAX_BYTES = 512 << 10;

  /** What the broker adds to each message, with the longest topic name. It counts to its limit. */
  private static final int OVERHEAD_BYTES = 224;

  private final MessageQueue queue;
  private final List<Outgoing> messages = new ArrayList<>();
  private int encodedBytes;

  Parcel(MessageQueue queue, Outgoing first) {
    this.queue = queue;
    add(first);
  }

  MessageQueue queue() {
    return queue;
  }

  List<Outgoing> messages() {
    return messages;
  }

  /** Adds a message if the parcel has room. The broker holds a batch to the size of a message. */
  boolean offer(Outgoing message, int maxMessageBytes) {
    long bytes = (messages.size() + 1L) * OVERHEAD_BYTES + encodedBytes + message.encoded().length;
    boolean fits = messages.size() < MAX_MESSAGES && bytes <= Math.min(MAX_BYTES, maxMessageBytes);
    if (fits) {
      add(message);
    }
    return fits;
  }

  /** One message goes as itself, because the broker then says whether it is that one's fault. */
  RemotingCommand request() {
    boolean isBatch = messages.size() > 1;
    Message first = messages.getFirst().message();
    SendMessageRequestHeader header = new SendMessageRequestHeader();
    header.setProducerGroup(Brokers.PRODUCER_GROUP);
    // The topic is its own template, so that no broker creates it.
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
                : first.getProperties()));
    RemotingCommand request = Brokers.request(RequestCode.SEND_MESSAGE, header, queue);
    request.setBody(isBatch ? joined() : first.getBody());
    return request;
  }

  private void add(Outgoing message) {
    messages.add(message);
    encodedBytes += message.encoded().length;
  }

  private byte[] joined() {
    ByteBuffer body = ByteBuffer.allocate(encodedBytes);
    messages.forEach(message -> body.put(message.encoded()));
    return body.array();
  }
}
