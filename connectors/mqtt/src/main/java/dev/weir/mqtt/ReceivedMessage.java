package dev.weir.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import io.netty.handler.codec.mqtt.MqttProperties.StringPair;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttPublishVariableHeader;
import io.netty.handler.codec.mqtt.MqttQoS;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message as a payload. Its key is its topic, and its headers are its user properties.
 *
 * @param offset how many messages came before it on this connection
 * @param value null for a tombstone: an empty message, or a retained one that is not wanted
 */
record ReceivedMessage(
    Lane lane,
    long offset,
    @Nullable ByteBuffer value,
    String topic,
    List<Header> headers,
    MqttQoS qos,
    int packetId,
    long retainedBytes)
    implements Payload {
  /** The heap that the objects around a message's bytes take, and those around each header. */
  private static final int OVERHEAD_BYTES = 250;

  static ReceivedMessage of(Lane lane, long offset, MqttPublishMessage packet, boolean retained) {
    byte[] body = ByteBufUtil.getBytes(packet.payload());
    boolean isTombstone = body.length == 0 || (packet.fixedHeader().isRetain() && !retained);
    MqttPublishVariableHeader header = packet.variableHeader();
    List<Header> headers =
        header.properties().getProperties(MqttPropertyType.USER_PROPERTY.value()).stream()
            .map(property -> (StringPair) property.value())
            .map(pair -> new Header(pair.key, pair.value.getBytes(UTF_8)))
            .toList();
    return new ReceivedMessage(
        lane,
        offset,
        isTombstone ? null : ByteBuffer.wrap(body),
        header.topicName(),
        headers,
        packet.fixedHeader().qosLevel(),
        header.packetId(),
        packet.fixedHeader().remainingLength() + OVERHEAD_BYTES * (1L + headers.size()));
  }

  @Override
  public byte[] key() {
    return topic.getBytes(UTF_8);
  }
}
