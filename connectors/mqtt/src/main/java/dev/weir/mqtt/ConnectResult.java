package dev.weir.mqtt;

import io.netty.handler.codec.mqtt.MqttConnAckVariableHeader;
import io.netty.handler.codec.mqtt.MqttProperties.IntegerProperty;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;

/** What a broker announces when it accepts a connection. In version 3.1.1 it announces no limit. */
record ConnectResult(MqttConnAckVariableHeader header) {
  boolean hasResumedSession() {
    return header.isSessionPresent();
  }

  boolean keepsSessions() {
    return property(MqttPropertyType.SESSION_EXPIRY_INTERVAL, 1) > 0;
  }

  boolean supportsQos1() {
    return property(MqttPropertyType.MAXIMUM_QOS, 1) > 0;
  }

  boolean supportsRetain() {
    return property(MqttPropertyType.RETAIN_AVAILABLE, 1) > 0;
  }

  /** How many unacknowledged messages the broker takes. */
  int receiveMaximum() {
    return Math.clamp(property(MqttPropertyType.RECEIVE_MAXIMUM, 0xFFFF), 1, 0xFFFF);
  }

  long maxPacketBytes() {
    return property(MqttPropertyType.MAXIMUM_PACKET_SIZE, Long.MAX_VALUE);
  }

  /** A broker may impose its own interval in place of the one that the client asked for. */
  long keepAliveSeconds(long requested) {
    long imposed = property(MqttPropertyType.SERVER_KEEP_ALIVE, 0);
    return imposed > 0 ? imposed : requested;
  }

  private long property(MqttPropertyType type, long absent) {
    return header.properties().getProperty(type.value()) instanceof IntegerProperty property
        ? Integer.toUnsignedLong(property.value())
        : absent;
  }
}
