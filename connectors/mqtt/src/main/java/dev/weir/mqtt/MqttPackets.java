package dev.weir.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.Secret;
import io.netty.handler.codec.mqtt.MqttFixedHeader;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttMessageIdVariableHeader;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.IntegerProperty;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import io.netty.handler.codec.mqtt.MqttPubReplyMessageVariableHeader;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttSubAckMessage;
import io.netty.handler.codec.mqtt.MqttSubscriptionOption;
import io.netty.handler.codec.mqtt.MqttUnsubAckMessage;
import io.netty.handler.codec.mqtt.MqttVersion;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Builds the control packets. They serve both versions, since the encoder leaves out what version
 * 3.1.1 lacks. A request is a function of its packet id, which the connection chooses.
 */
final class MqttPackets {
  /** How many unacknowledged messages a broker of version 5 is asked to send at most. */
  static final int RECEIVE_MAXIMUM = 32_768;

  private static final long MAX_EXPIRY_SECONDS = 0xFFFF_FFFFL;

  private MqttPackets() {}

  static MqttMessage connect(MqttClientSettings settings, String clientId, Duration sessionExpiry) {
    int expirySeconds = (int) Math.min(sessionExpiry.toSeconds(), MAX_EXPIRY_SECONDS);
    MqttProperties properties = new MqttProperties();
    properties.add(new IntegerProperty(MqttPropertyType.RECEIVE_MAXIMUM.value(), RECEIVE_MAXIMUM));
    properties.add(
        new IntegerProperty(MqttPropertyType.SESSION_EXPIRY_INTERVAL.value(), expirySeconds));
    Secret password = settings.password();
    return MqttMessageBuilders.connect()
        .protocolVersion(settings.isVersion5() ? MqttVersion.MQTT_5 : MqttVersion.MQTT_3_1_1)
        .clientId(clientId)
        .cleanSession(sessionExpiry.isZero())
        .keepAlive((int) settings.keepAlive().toSeconds())
        .username(settings.user())
        .password(password == null ? null : password.reveal().getBytes(UTF_8))
        .properties(properties)
        .build();
  }

  static IntFunction<MqttMessage> subscribe(List<String> filters, MqttSubscriptionOption options) {
    var packet = MqttMessageBuilders.subscribe();
    filters.forEach(filter -> packet.addSubscription(filter, options));
    return id -> packet.messageId(id).build();
  }

  static IntFunction<MqttMessage> unsubscribe(List<String> filters) {
    var packet = MqttMessageBuilders.unsubscribe();
    filters.forEach(packet::addTopicFilter);
    return id -> packet.messageId(id).build();
  }

  /** A PUBACK, PUBREC or PUBCOMP. */
  static MqttMessage reply(MqttMessageType type, int packetId) {
    return new MqttMessage(
        new MqttFixedHeader(type, false, MqttQoS.AT_MOST_ONCE, false, 0),
        MqttMessageIdVariableHeader.from(packetId));
  }

  /** A PUBACK has one code. A SUBACK or an UNSUBACK has one for each filter. */
  static List<Integer> reasonCodes(MqttMessage packet) {
    List<? extends Number> codes =
        switch (packet) {
          case MqttSubAckMessage ack -> ack.payload().reasonCodes();
          case MqttUnsubAckMessage ack -> ack.payload().unsubscribeReasonCodes();
          default ->
              List.of(((MqttPubReplyMessageVariableHeader) packet.variableHeader()).reasonCode());
        };
    return codes.stream().map(code -> code.intValue() & 0xFF).toList();
  }

  static boolean isError(int reasonCode) {
    return (reasonCode & 0x80) != 0;
  }
}
