package dev.weir.rocketmq;

import static io.netty.buffer.ByteBufUtil.utf8Bytes;

import org.apache.rocketmq.common.message.Message;

/**
 * A row as a message that is ready to be sent.
 *
 * @param row its index in the block
 */
record OutgoingMessage(int row, Message message) {
  /** Each name and each value is followed by a separator. */
  long propertiesBytes() {
    long bytes = 0;
    for (var property : message.getProperties().entrySet()) {
      bytes += 2L + utf8Bytes(property.getKey()) + utf8Bytes(property.getValue());
    }
    return bytes;
  }
}
