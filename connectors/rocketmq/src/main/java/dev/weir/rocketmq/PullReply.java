package dev.weir.rocketmq;

import static java.util.Objects.requireNonNullElse;

import java.nio.ByteBuffer;
import org.apache.rocketmq.remoting.exception.RemotingCommandException;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.header.PullMessageResponseHeader;
import org.jspecify.annotations.Nullable;

/** What a broker has answered to a pull. */
record PullReply(Status status, ByteBuffer messages, long nextOffset, long earliestOffset) {
  enum Status {
    /** Messages, or none: NO_NEW_MSG and NO_MATCHED_MSG. Reading goes on at the next offset. */
    NORMAL,
    /** An operator has reset the group to the next offset. */
    RESET,
    /** OFFSET_ILLEGAL: the queue does not hold the offset. */
    ILLEGAL
  }

  /** Interprets the reply to a pull at this offset. Null if the pull has failed. */
  static @Nullable PullReply of(RemotingCommand reply, long offset) {
    // With these codes, the remark is the name of the message store's status.
    String store = requireNonNullElse(reply.getRemark(), "");
    Status status =
        switch (reply.getCode()) {
          case ResponseCode.SUCCESS,
              ResponseCode.PULL_NOT_FOUND,
              ResponseCode.PULL_RETRY_IMMEDIATELY ->
              Status.NORMAL;
          case ResponseCode.PULL_OFFSET_MOVED ->
              store.equals("OFFSET_RESET") ? Status.RESET : Status.ILLEGAL;
          default -> null;
        };
    if (status == null) {
      return null;
    }
    PullMessageResponseHeader header;
    try {
      header = reply.decodeCommandCustomHeader(PullMessageResponseHeader.class);
    } catch (RemotingCommandException e) {
      throw RocketMqErrors.REQUEST_FAILED.causedBy(e);
    }
    ByteBuffer messages = ByteBuffer.wrap(requireNonNullElse(reply.getBody(), new byte[0]));
    long next = header.getNextBeginOffset();
    // While retention deletes a file, a broker skips its messages and still gives a normal code.
    boolean wasRemoved = store.equals("MESSAGE_WAS_REMOVING") || store.equals("OFFSET_FOUND_NULL");
    return wasRemoved && next > offset
        ? new PullReply(Status.ILLEGAL, messages, next, next)
        : new PullReply(status, messages, next, header.getMinOffset());
  }
}
