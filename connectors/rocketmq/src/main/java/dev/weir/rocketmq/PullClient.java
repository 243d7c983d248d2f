package dev.weir.rocketmq;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorField;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.apache.rocketmq.common.filter.ExpressionType;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.common.sysflag.PullSysFlag;
import org.apache.rocketmq.remoting.exception.RemotingCommandException;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.header.PullMessageRequestHeader;
import org.apache.rocketmq.remoting.protocol.header.PullMessageResponseHeader;

/** Sends one reader's pulls, and interprets their replies. No pull carries a commit. */
final class PullClient {
  /** Brokers hold a pull to their own limits, which by default are 32 messages and 256 KiB. */
  private static final int MAX_MESSAGES = 1_000;

  private static final Duration LONG_POLL = Duration.ofSeconds(10);

  /** A broker checks for expired long polls only every five seconds. */
  private static final Duration MAX_HOLD = LONG_POLL.plusSeconds(5);

  private final BrokerClient brokers;
  private final String group;
  private final String tags;
  private final Runnable onReply;

  /** The outcome of a pull. */
  enum Status {
    /** Messages, or none: NO_NEW_MSG and NO_MATCHED_MSG. Reading goes on at the next offset. */
    NORMAL,
    /** An operator has reset the group to the next offset. */
    RESET,
    /** OFFSET_ILLEGAL: the queue does not hold the offset. */
    ILLEGAL
  }

  record Result(Status status, ByteBuffer messages, long nextOffset, long earliestOffset) {}

  PullClient(ConsumerContext consumer, BrokerClient brokers, Runnable onReply) {
    this.brokers = brokers;
    this.group = consumer.settings().group();
    this.tags = consumer.tagExpression();
    this.onReply = onReply;
  }

  PendingReply start(MessageQueue queue, long offset) {
    PullMessageRequestHeader header = new PullMessageRequestHeader();
    header.setConsumerGroup(group);
    header.setQueueOffset(offset);
    header.setMaxMsgNums(MAX_MESSAGES);
    header.setSysFlag(
        PullSysFlag.buildSysFlag(
            /* commitOffset= */ false,
            /* suspend= */ true,
            /* subscription= */ true,
            /* classFilter= */ false));
    header.setCommitOffset(0L);
    header.setSuspendTimeoutMillis(LONG_POLL.toMillis());
    header.setSubscription(tags);
    header.setExpressionType(ExpressionType.TAG);
    header.setSubVersion(0L);
    RemotingCommand request = BrokerClient.request(RequestCode.PULL_MESSAGE, header, queue);
    PendingReply reply = brokers.sendLongPoll(MAX_HOLD, queue.getBrokerName(), request);
    var _ = reply.future().whenComplete((_, _) -> onReply.run());
    return reply;
  }

  Result resultOf(MessageQueue queue, long offset, RemotingCommand reply) {
    // With these codes, the remark is the name of the message store's status.
    String storeStatus = requireNonNullElse(reply.getRemark(), "");
    Status status =
        switch (reply.getCode()) {
          case ResponseCode.SUCCESS,
              ResponseCode.PULL_NOT_FOUND,
              ResponseCode.PULL_RETRY_IMMEDIATELY ->
              Status.NORMAL;
          case ResponseCode.PULL_OFFSET_MOVED ->
              storeStatus.equals("OFFSET_RESET") ? Status.RESET : Status.ILLEGAL;
          default ->
              throw brokers
                  .failure(queue.getBrokerName(), reply, RocketMqErrors.REQUEST_FAILED)
                  .with(ErrorField.RESOURCE, "topic " + queue.getTopic() + ", group " + group);
        };
    PullMessageResponseHeader header = headerOf(reply);
    ByteBuffer messages = ByteBuffer.wrap(requireNonNullElse(reply.getBody(), new byte[0]));
    long next = header.getNextBeginOffset();
    // While retention is deleting a file, a broker skips its messages and still gives a normal
    // code.
    boolean wasRemoved =
        storeStatus.equals("MESSAGE_WAS_REMOVING") || storeStatus.equals("OFFSET_FOUND_NULL");
    return wasRemoved && next > offset
        ? new Result(Status.ILLEGAL, messages, next, next)
        : new Result(status, messages, next, header.getMinOffset());
  }

  private static PullMessageResponseHeader headerOf(RemotingCommand reply) {
    try {
      return reply.decodeCommandCustomHeader(PullMessageResponseHeader.class);
    } catch (RemotingCommandException e) {
      throw RocketMqErrors.REQUEST_FAILED.causedBy(e);
    }
  }
}
