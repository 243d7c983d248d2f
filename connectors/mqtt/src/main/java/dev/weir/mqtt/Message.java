package dev.weir.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hivemq.client.mqtt.mqtt5.datatypes.Mqtt5UserProperty;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message that has come. Its key is its topic, and its headers are its user properties.
 *
 * @param offset how many came before it on this connection
 */
record Message(Lane lane, long offset, @Nullable ByteBuffer value, Mqtt5Publish publish)
    implements Payload {
  /** The library's objects for a message, and ours. */
  private static final int OVERHEAD_BYTES = 500;

  private static final int PROPERTY_OVERHEAD_BYTES = 120;

  /** An empty message is a tombstone, as is a retained one that is not wanted. */
  static Message of(Lane lane, long offset, Mqtt5Publish publish, boolean wantsRetained) {
    byte[] body = publish.getPayloadAsBytes();
    boolean isTombstone = body.length == 0 || (publish.isRetain() && !wantsRetained);
    return new Message(lane, offset, isTombstone ? null : ByteBuffer.wrap(body), publish);
  }

  /** The library keeps its own copy of the body until the acknowledgement. */
  long retainedBytes() {
    long bytes =
        OVERHEAD_BYTES
            + 2L * publish.getPayload().map(ByteBuffer::remaining).orElse(0)
            + publish.getTopic().toByteBuffer().remaining()
            + publish.getCorrelationData().map(ByteBuffer::remaining).orElse(0)
            + publish.getContentType().map(type -> type.toByteBuffer().remaining()).orElse(0)
            + publish.getResponseTopic().map(topic -> topic.toByteBuffer().remaining()).orElse(0);
    for (Mqtt5UserProperty property : publish.getUserProperties().asList()) {
      bytes +=
          PROPERTY_OVERHEAD_BYTES
              + property.getName().toByteBuffer().remaining()
              + property.getValue().toByteBuffer().remaining();
    }
    return bytes;
  }

  @Override
  public byte[] key() {
    return publish.getTopic().toString().getBytes(UTF_8);
  }

  @Override
  public List<Header> headers() {
    return publish.getUserProperties().asList().stream()
        .map(
            each ->
                new Header(each.getName().toString(), each.getValue().toString().getBytes(UTF_8)))
        .toList();
  }
}
