package dev.weir.mqtt;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.mqtt.MqttFixedHeader;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttPublishVariableHeader;
import io.netty.handler.codec.mqtt.MqttQoS;
import java.nio.ByteBuffer;

/**
 * A row as a message that is ready to be published.
 *
 * @param row its index in the block
 */
record Publication(
    int row, String topic, MqttProperties properties, ByteBuffer body, boolean retain) {
  MqttMessage toPacket(int packetId) {
    return new MqttPublishMessage(
        new MqttFixedHeader(MqttMessageType.PUBLISH, false, MqttQoS.AT_LEAST_ONCE, retain, 0),
        new MqttPublishVariableHeader(topic, packetId, properties),
        Unpooled.wrappedBuffer(body));
  }
}
