package dev.weir.rocketmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.Errors;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.toolkit.message.MessageField;
import dev.weir.toolkit.message.MessageFields;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageConst;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.jspecify.annotations.Nullable;

/** Makes messages of rows, with a key, tag and headers from their fields. For one thread. */
final class Messages {
  /** The limit is 32,767, of which the broker needs some for properties of its own. */
  private static final int MAX_PROPERTIES_BYTES = 32_000;

  private final MessageFields fields;
  private final @Nullable MessageField tag;
  private final int maxBodyBytes;
  private final Forwarding forwarding;

  /**
   * A message that is ready to go.
   *
   * @param row its index in the block
   * @param encoded its form within a batch
   */
  record Outgoing(int row, Message message, byte[] encoded) {}

  Messages(RocketMqSinkSettings settings, Forwarding forwarding) {
    this.forwarding = forwarding;
    fields = new MessageFields(settings.key(), settings.headers());
    tag = settings.tag() == null ? null : new MessageField(settings.tag(), "tag");
    maxBodyBytes = settings.maxMessageSize();
  }

  /** The start of the ids of a block's messages, which is the same at every attempt. */
  static String idPrefix(String token) {
    String digits = UUID.nameUUIDFromBytes(token.getBytes(UTF_8)).toString().replace("-", "");
    return digits.substring(0, 24).toUpperCase(Locale.ROOT);
  }

  /** Refuses, before any data moves, a type that shows that one of the fields can never come. */
  void requireFieldsIn(Type.Struct type) {
    fields.requireIn(type);
    if (tag != null) {
      tag.requireIn(type);
    }
  }

  /** Throws a record error for a row that no message can hold. */
  Outgoing of(EncodedBlock block, int index, String idPrefix) {
    Row row = block.row(index);
    byte[] body = block.bytesOf(index);
    if (body.length == 0 || body.length > maxBodyBytes) {
      throw Errors.SINK_REJECTED.because("the message is empty, or over max_message_size");
    }
    String id = idPrefix + HexFormat.of().withUpperCase().toHexDigits(index);
    Message message = new Message();
    message.setBody(body);
    message.setKeys(requireNonNullElse(fields.keyOf(row, Messages::property), id));
    MessageAccessor.putProperty(message, MessageConst.PROPERTY_UNIQ_CLIENT_MESSAGE_ID_KEYIDX, id);
    String tagText = tag == null ? null : property(tag, row);
    if (tagText != null) {
      message.setTags(tagText);
    }
    fields.<String>forEachHeader(
        row,
        Messages::property,
        (name, value) -> MessageAccessor.putProperty(message, name, value));
    Meta origin = block.origin(index);
    if (origin != null) {
      forwarding.copy(origin, message);
    }
    if (!fit(message.getProperties())) {
      throw Errors.SINK_REJECTED.because("the key, tag and headers are over 32,000 bytes");
    }
    return new Outgoing(index, message, MessageDecoder.encodeMessage(message));
  }

  /** Asked before encoding, where the library's count would overflow. */
  private static boolean fit(Map<String, String> properties) {
    long characters = 0;
    for (Map.Entry<String, String> property : properties.entrySet()) {
      characters += 2L + property.getKey().length() + property.getValue().length();
    }
    // No character takes more than three bytes.
    return characters * 3 <= MAX_PROPERTIES_BYTES
        || MessageDecoder.messageProperties2String(properties).getBytes(UTF_8).length
            <= MAX_PROPERTIES_BYTES;
  }

  /** Whether a property means nothing to the broker. */
  static boolean isUserProperty(String name) {
    return !MessageConst.STRING_HASH_SET.contains(name) && !name.startsWith("__");
  }

  /** Whether text would end its property early, and pose as another. */
  static boolean hasSeparator(String text) {
    return text.indexOf(MessageDecoder.NAME_VALUE_SEPARATOR) >= 0
        || text.indexOf(MessageDecoder.PROPERTY_SEPARATOR) >= 0;
  }

  /** RocketMQ has no empty property, so empty text counts as absent. */
  private static @Nullable String property(MessageField field, Row row) {
    String text = field.textIn(row);
    if (text != null && hasSeparator(text)) {
      throw field.invalid("a key, tag or header cannot hold the characters U+0001 and U+0002");
    }
    return text == null || text.isEmpty() ? null : text;
  }
}
