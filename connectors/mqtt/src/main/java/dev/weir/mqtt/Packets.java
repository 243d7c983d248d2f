package dev.weir.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.datatypes.MqttTopic;
import com.hivemq.client.mqtt.mqtt5.datatypes.Mqtt5UserProperties;
import com.hivemq.client.mqtt.mqtt5.datatypes.Mqtt5UserProperty;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import dev.weir.api.error.Errors;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.toolkit.message.EncodingHeaders;
import dev.weir.toolkit.message.MessageField;
import dev.weir.toolkit.message.MessageFields;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the sink's messages of rows. For one thread at a time. */
final class Packets {
  /** The most that the type, the packet id and the lengths of packet, topic and properties take. */
  private static final int FRAME_BYTES = 13;

  private static final int PROPERTY_FRAME_BYTES = 5;

  private final MqttSinkSettings settings;
  private final RowFormat format;
  private final TopicTemplate topic;
  private final MessageFields fields;

  Packets(MqttSinkSettings settings, RowFormat format, Type.Struct recordType) {
    this.settings = settings;
    this.format = format;
    this.topic = new TopicTemplate(settings.topic());
    this.fields = new MessageFields(null, settings.headers());
    topic.requireIn(recordType);
    fields.requireIn(recordType);
  }

  boolean topicComesFromRow() {
    return !topic.isFixed();
  }

  /**
   * A row that cannot be sent is a record error. The size is checked here, because the library
   * makes a packet fit by leaving out its user properties.
   */
  Mqtt5Publish of(EncodedBlock block, int index, int brokerMaxBytes) {
    Row row = block.row(index);
    MqttTopic name = topic.topicOf(row);
    Mqtt5UserProperties properties = propertiesOf(row, block.origin(index));
    byte[] body = block.bytesOf(index);
    long bytes = FRAME_BYTES + (long) name.toByteBuffer().remaining() + body.length;
    for (Mqtt5UserProperty property : properties.asList()) {
      bytes +=
          PROPERTY_FRAME_BYTES
              + property.getName().toByteBuffer().remaining()
              + property.getValue().toByteBuffer().remaining();
    }
    int maxBytes = Math.min(brokerMaxBytes, settings.maxMessageSize());
    if (bytes > maxBytes) {
      throw Errors.SINK_REJECTED.because(
          "the message takes " + bytes + " bytes, and the limit is " + maxBytes);
    }
    return Mqtt5Publish.builder()
        .topic(name)
        .qos(MqttQos.AT_LEAST_ONCE)
        .retain(settings.retain())
        .userProperties(properties)
        .payload(body)
        .build();
  }

  private Mqtt5UserProperties propertiesOf(Row row, @Nullable Meta origin) {
    List<Meta.Header> given = origin == null ? List.of() : origin.headers();
    if (settings.headers().isEmpty() && given.isEmpty()) {
      return Mqtt5UserProperties.of();
    }
    List<Mqtt5UserProperty> properties = new ArrayList<>();
    for (Meta.Header header : given) {
      if (header.value() != null
          && !settings.headers().containsKey(header.name())
          && !EncodingHeaders.describesOldValue(header, format)) {
        properties.add(Mqtt5UserProperty.of(header.name(), new String(header.value(), UTF_8)));
      }
    }
    fields.forEachHeader(
        row, Packets::propertyIn, (name, text) -> properties.add(Mqtt5UserProperty.of(name, text)));
    return Mqtt5UserProperties.of(properties);
  }

  private static @Nullable String propertyIn(MessageField field, Row row) {
    String text = field.textIn(row);
    if (text != null && !Topics.isText(text)) {
      throw field.invalid("a user property takes up to 65,535 bytes, and no control characters");
    }
    return text;
  }
}
