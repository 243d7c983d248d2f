package dev.weir.mqtt;

import static io.netty.buffer.ByteBufUtil.utf8Bytes;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.Errors;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.toolkit.message.Forwarding;
import dev.weir.toolkit.message.MessageField;
import dev.weir.toolkit.message.MessageFields;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.StringPair;
import io.netty.handler.codec.mqtt.MqttProperties.UserProperties;
import io.netty.handler.codec.mqtt.MqttQoS;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Turns rows into messages, with a topic and user properties. For one thread at a time. */
final class PublicationFactory {
  /** The most that the type, the packet id and the lengths of packet, topic and properties take. */
  private static final int FRAME_BYTES = 13;

  private static final int PROPERTY_FRAME_BYTES = 5;

  private final MqttSinkSettings settings;
  private final Forwarding<?> forwarding;
  private final TopicTemplate template;
  private final MessageFields fields;

  /** A message that is ready to be published, and the index of its row in the block. */
  record Publication(int row, String topic, ByteBuffer body, IntFunction<MqttMessage> packet) {}

  PublicationFactory(MqttSinkSettings settings, Forwarding<?> forwarding, Type.Struct recordType) {
    this.settings = settings;
    this.forwarding = forwarding;
    template = new TopicTemplate(settings.topic());
    fields = new MessageFields(null, settings.headers());
    template.requireIn(recordType);
    fields.requireIn(recordType);
  }

  boolean topicComesFromRow() {
    return !template.isFixed();
  }

  /** Throws a record error for a row that cannot be published. */
  Publication create(EncodedBlock block, int index, long brokerMaxBytes) {
    Row row = block.row(index);
    String topic = template.topicOf(row);
    UserProperties userProperties = userPropertiesOf(row, block.origin(index));
    byte[] body = block.bytesOf(index);
    long bytes = (long) FRAME_BYTES + utf8Bytes(topic) + body.length;
    for (StringPair property : userProperties.value()) {
      bytes += PROPERTY_FRAME_BYTES + utf8Bytes(property.key) + utf8Bytes(property.value);
    }
    long maxBytes = Math.min(brokerMaxBytes, settings.maxMessageSize());
    if (bytes > maxBytes) {
      throw Errors.SINK_REJECTED.because(
          "the message takes " + bytes + " bytes, and the limit is " + maxBytes);
    }
    MqttProperties properties = new MqttProperties();
    properties.add(userProperties);
    var packet =
        MqttMessageBuilders.publish()
            .topicName(topic)
            .properties(properties)
            .qos(MqttQoS.AT_LEAST_ONCE)
            .retained(settings.retain())
            .payload(Unpooled.wrappedBuffer(body));
    return new Publication(index, topic, ByteBuffer.wrap(body), id -> packet.messageId(id).build());
  }

  private UserProperties userPropertiesOf(Row row, @Nullable Meta origin) {
    UserProperties properties = new UserProperties();
    List<Meta.Header> received = origin == null ? List.of() : origin.headers();
    for (Meta.Header header : received) {
      if (header.value() != null && forwarding.keeps(header)) {
        properties.add(header.name(), new String(header.value(), UTF_8));
      }
    }
    fields.<String>forEachHeader(row, PublicationFactory::propertyIn, properties::add);
    return properties;
  }

  private static @Nullable String propertyIn(MessageField field, Row row) {
    String text = field.textIn(row);
    if (text != null && !MqttText.isString(text)) {
      throw field.invalid("a user property takes up to 65,535 bytes, and no control characters");
    }
    return text;
  }
}
