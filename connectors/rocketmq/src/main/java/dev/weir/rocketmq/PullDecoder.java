package dev.weir.rocketmq;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.sysflag.MessageSysFlag;

/** Decodes the body of a pull's reply into batches. */
final class PullDecoder {
  /** A batch ends with the message that takes it past this. Only expanded bodies come near it. */
  private static final int MAX_BATCH_BYTES = 1 << 20;

  private PullDecoder() {}

  /**
   * Takes messages from the front of a reply, as many as make a batch.
   *
   * @param from the first offset that is wanted
   * @param to the offset after the last that is wanted, and where the last batch ends
   * @param tags if there are any, a message must have one. Brokers compare only their hashes.
   */
  static PolledBatch nextBatch(Lane lane, ByteBuffer reply, long from, long to, List<String> tags) {
    List<Payload> payloads = new ArrayList<>();
    long bytes = 0;
    long next = from;
    while (reply.hasRemaining() && bytes < MAX_BATCH_BYTES) {
      for (MessageExt message : decodeNext(lane, reply)) {
        long offset = message.getQueueOffset();
        if (offset >= from && offset < to && hasTag(message, tags)) {
          PulledMessage payload = PulledMessage.of(lane, message);
          payloads.add(payload);
          bytes += payload.retainedBytes();
          next = offset + 1;
        }
      }
    }
    return new PolledBatch(lane, payloads, reply.hasRemaining() ? next : to, bytes);
  }

  private static boolean hasTag(MessageExt message, List<String> tags) {
    return tags.isEmpty() || (message.getTags() != null && tags.contains(message.getTags()));
  }

  /** One message, or those of a batch that a topic with batch queues has stored as one. */
  private static List<MessageExt> decodeNext(Lane lane, ByteBuffer reply) {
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

  private static WeirException unreadable(Lane lane) {
    return Errors.STATE_CORRUPTED
        .because("the broker has sent a message whose envelope cannot be read")
        .with(ErrorField.LANE, lane)
        .with(ErrorField.REMEDY, "Check the broker's store, or reset the group past the message.");
  }
}
