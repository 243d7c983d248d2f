package dev.weir.rocketmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.apache.rocketmq.common.sysflag.MessageSysFlag.COMPRESSED_FLAG;

import com.github.luben.zstd.ZstdInputStream;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.InflaterInputStream;
import net.jpountz.lz4.LZ4FrameInputStream;
import org.apache.rocketmq.common.message.MessageConst;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.sysflag.MessageSysFlag;
import org.jspecify.annotations.Nullable;

/** A message as a payload. One whose body cannot be expanded keeps it compressed, with a defect. */
record PulledMessage(
    Lane lane, MessageExt message, ByteBuffer value, @Nullable WeirException defect)
    implements Payload {
  private static final int MAX_EXPANDED_BYTES = 16 << 20;

  /** The heap that the library's objects for a message take, mostly for its properties. */
  private static final int OVERHEAD_BYTES = 1_400;

  static PulledMessage of(Lane lane, MessageExt message) {
    byte[] body = requireNonNullElse(message.getBody(), new byte[0]);
    WeirException defect = null;
    if (MessageSysFlag.check(message.getSysFlag(), COMPRESSED_FLAG)) {
      try {
        body = decompress(body, message.getSysFlag());
      } catch (IOException | RuntimeException e) {
        String reason = "the compressed body is damaged, or expands past 16 MiB";
        defect = Errors.DECODE_FAILED.causedBy(e).with(ErrorField.REASON, reason);
      }
    }
    return new PulledMessage(lane, message, ByteBuffer.wrap(body), defect);
  }

  /** Reads one stored message. A topic with batch queues stores a whole batch as one. */
  static List<MessageExt> decodeNext(Lane lane, ByteBuffer reply) {
    MessageExt stored = MessageDecoder.decode(reply, true, false);
    // The library's own loop would skip this message, and all that follow it in the reply.
    if (stored == null) {
      throw unreadable(lane);
    }
    if (!MessageSysFlag.check(stored.getSysFlag(), MessageSysFlag.NEED_UNWRAP_FLAG)) {
      return List.of(stored);
    }
    List<MessageExt> messages = new ArrayList<>();
    try {
      MessageDecoder.decodeMessage(stored, messages);
    } catch (Exception _) {
      throw unreadable(lane);
    }
    return messages;
  }

  long retainedBytes() {
    boolean holdsTwoBodies = MessageSysFlag.check(message.getSysFlag(), COMPRESSED_FLAG);
    return OVERHEAD_BYTES + message.getStoreSize() + (holdsTwoBodies ? value.remaining() : 0L);
  }

  @Override
  public long offset() {
    return message.getQueueOffset();
  }

  @Override
  public Instant timestamp() {
    return Instant.ofEpochMilli(message.getBornTimestamp());
  }

  @Override
  public byte @Nullable [] key() {
    String keys = message.getKeys();
    return keys == null ? null : keys.getBytes(UTF_8);
  }

  /** The user's properties, the tag and the message's id, in the order of their names. */
  @Override
  public List<Header> headers() {
    Map<String, String> properties = requireNonNullElse(message.getProperties(), Map.of());
    return properties.entrySet().stream()
        .filter(property -> isHeader(property.getKey()))
        .sorted(Map.Entry.comparingByKey())
        .map(property -> new Header(property.getKey(), property.getValue().getBytes(UTF_8)))
        .toList();
  }

  private static WeirException unreadable(Lane lane) {
    return Errors.STATE_CORRUPTED
        .because("the broker has sent a message whose envelope cannot be read")
        .with(ErrorField.LANE, lane)
        .with(ErrorField.REMEDY, "Check the broker's store, or reset the group past the message.");
  }

  private static boolean isHeader(String name) {
    return OutgoingMessageFactory.isUserProperty(name)
        || name.equals(MessageConst.PROPERTY_TAGS)
        || name.equals(MessageConst.PROPERTY_UNIQ_CLIENT_MESSAGE_ID_KEYIDX);
  }

  /** The library's own decompression has no size limit. */
  private static byte[] decompress(byte[] body, int flags) throws IOException {
    InputStream compressed = new ByteArrayInputStream(body);
    try (InputStream in =
        switch (MessageSysFlag.getCompressionType(flags)) {
          case ZLIB -> new InflaterInputStream(compressed);
          case LZ4 -> new LZ4FrameInputStream(compressed);
          case ZSTD -> new ZstdInputStream(compressed);
        }) {
      byte[] expanded = in.readNBytes(MAX_EXPANDED_BYTES);
      if (in.read() >= 0) {
        throw new IOException("The body is too large");
      }
      return expanded;
    }
  }
}
