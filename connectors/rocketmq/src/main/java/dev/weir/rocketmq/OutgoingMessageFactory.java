package dev.weir.rocketmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.Errors;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.rocketmq.RocketMqSinkSettings.Forwarded;
import dev.weir.rocketmq.SendRequest.OutgoingMessage;
import dev.weir.toolkit.message.Forwarding;
import dev.weir.toolkit.message.MessageField;
import dev.weir.toolkit.message.MessageFields;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageConst;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.jspecify.annotations.Nullable;

/** Turns rows into messages, with a key, a tag and user properties. For one thread at a time. */
final class OutgoingMessageFactory {
  /** The limit is 32,767, of which the broker needs some for properties of its own. */
  private static final int MAX_PROPERTIES_BYTES = 32_000;

  private final MessageFields fields;
  private final @Nullable MessageField tag;
  private final int maxBodyBytes;
  private final Forwarding<Forwarded> forwarding;

  OutgoingMessageFactory(RocketMqSinkSettings settings, Forwarding<Forwarded> forwarding) {
    this.forwarding = forwarding;
    fields = new MessageFields(settings.key(), settings.headers());
    tag = settings.tag() == null ? null : new MessageField(settings.tag(), "tag");
    maxBodyBytes = settings.maxMessageSize();
  }

  /** The prefix of the ids of a batch's messages. A retry of the batch gets the same one. */
  static String idPrefix(String token) {
    String digits = UUID.nameUUIDFromBytes(token.getBytes(UTF_8)).toString().replace("-", "");
    return digits.substring(0, 24).toUpperCase(Locale.ROOT);
  }

  /** Whether the broker gives a property of this name no meaning. */
  static boolean isUserProperty(String name) {
    return !MessageConst.STRING_HASH_SET.contains(name) && !name.startsWith("__");
  }

  /** Whether text holds a separator, which would split its property in two. */
  static boolean hasSeparator(String text) {
    return text.indexOf(MessageDecoder.NAME_VALUE_SEPARATOR) >= 0
        || text.indexOf(MessageDecoder.PROPERTY_SEPARATOR) >= 0;
  }

  /** Throws if rows of this type can never have one of the fields that the settings name. */
  void requireFieldsIn(Type.Struct type) {
    fields.requireIn(type);
    if (tag != null) {
      tag.requireIn(type);
    }
  }

  /** Throws a record error for a row that no message can hold. */
  OutgoingMessage create(EncodedBlock block, int index, String idPrefix) {
    byte[] body = block.bytesOf(index);
    if (body.length == 0 || body.length > maxBodyBytes) {
      throw Errors.SINK_REJECTED.because("the message is empty, or over max_message_size");
    }
    String id = idPrefix + HexFormat.of().withUpperCase().toHexDigits(index);
    Map<String, String> properties = propertiesOf(block.row(index), id);
    Meta origin = block.origin(index);
    if (origin != null) {
      forward(origin, properties);
    }
    Message message = new Message();
    message.setBody(body);
    MessageAccessor.setProperties(message, properties);
    OutgoingMessage outgoing = new OutgoingMessage(index, message);
    if (outgoing.propertiesBytes() > MAX_PROPERTIES_BYTES) {
      throw Errors.SINK_REJECTED.because("the key, tag and headers are over 32,000 bytes");
    }
    return outgoing;
  }

  private Map<String, String> propertiesOf(Row row, String id) {
    Map<String, String> properties = new HashMap<>();
    String key = fields.keyOf(row, OutgoingMessageFactory::propertyIn);
    properties.put(MessageConst.PROPERTY_KEYS, requireNonNullElse(key, id));
    properties.put(MessageConst.PROPERTY_UNIQ_CLIENT_MESSAGE_ID_KEYIDX, id);
    String tagText = tag == null ? null : propertyIn(tag, row);
    if (tagText != null) {
      properties.put(MessageConst.PROPERTY_TAGS, tagText);
    }
    fields.<String>forEachHeader(row, OutgoingMessageFactory::propertyIn, properties::put);
    return properties;
  }

  private void forward(Meta origin, Map<String, String> properties) {
    byte[] key = origin.key();
    if (key != null && forwarding.includes(Forwarded.KEY)) {
      properties.put(MessageConst.PROPERTY_KEYS, new String(key, UTF_8));
    }
    for (Meta.Header header : origin.headers()) {
      if (header.value() != null && isForwarded(header)) {
        properties.put(header.name(), new String(header.value(), UTF_8));
      }
    }
  }

  private boolean isForwarded(Meta.Header header) {
    return header.name().equals(MessageConst.PROPERTY_TAGS)
        ? forwarding.includes(Forwarded.TAG)
        : forwarding.includes(Forwarded.HEADERS)
            && isUserProperty(header.name())
            && forwarding.keeps(header);
  }

  /** RocketMQ has no empty property, so empty text counts as absent. */
  private static @Nullable String propertyIn(MessageField field, Row row) {
    String text = field.textIn(row);
    if (text != null && hasSeparator(text)) {
      throw field.invalid("a key, tag or header cannot hold the characters U+0001 and U+0002");
    }
    return text == null || text.isEmpty() ? null : text;
  }
}
