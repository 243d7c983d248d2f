package dev.weir.rocketmq;

import static java.lang.System.Logger.Level.WARNING;
import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.source.Lane;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.PolledBatch;
import dev.weir.rocketmq.RocketMqSourceSettings.OnOffsetGone;
import dev.weir.toolkit.source.EndOffsets;
import dev.weir.toolkit.source.LaneMetrics;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.rocketmq.common.filter.ExpressionType;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.common.sysflag.PullSysFlag;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.header.PullMessageRequestHeader;
import org.jspecify.annotations.Nullable;

/** Pulls one queue for one reader. It buffers at most one reply, with one more pull in flight. */
final class AssignedQueue implements EndOffsets.Holding<MessageQueue> {
  private static final System.Logger LOG = System.getLogger("dev.weir.rocketmq");
  private static final Duration LONG_POLL = Duration.ofSeconds(10);

  /** Brokers also apply their own limits, which by default are 32 messages and 256 KiB. */
  private static final int MAX_PULL_MESSAGES = 1_000;

  /** A batch ends with the message that takes it past this. Only expanded bodies come near it. */
  private static final int MAX_BATCH_BYTES = 1 << 20;

  private final MessageQueue id;
  private final Lane lane;
  private final RocketMqSourceConnection source;
  private final LaneListener listener;
  private final long end;

  /** Whether the group has no offset here. Reading then starts at the earliest, with no error. */
  private boolean hasNoOffset;

  /** Whether the committed offset lay past the queue's end, and no pull has tested it yet. */
  private boolean startIsPastEnd;

  private @Nullable CompletableFuture<RemotingCommand> pull;
  private ByteBuffer unread = ByteBuffer.allocate(0);
  private long nextPullOffset;
  private long nextPollOffset;

  AssignedQueue(
      MessageQueue id,
      @Nullable Long start,
      RocketMqSourceConnection source,
      LaneListener listener) {
    this.id = id;
    this.source = source;
    this.listener = listener;
    lane = new Lane(id.getTopic(), id.getBrokerName() + ":" + id.getQueueId());
    end = source.bounds.end(id);
    hasNoOffset = start == null;
    nextPullOffset = requireNonNullElse(start, 0L);
    nextPollOffset = nextPullOffset;
    startIsPastEnd = source.bounds.isOvershoot(id, nextPullOffset);
    reportEnd();
  }

  @Override
  public MessageQueue id() {
    return id;
  }

  Lane lane() {
    return lane;
  }

  /** The next batch, if there is one yet. Never waits for a reply. */
  @Nullable PolledBatch poll(BrokerClient brokers, Runnable onReply) {
    if (nextPollOffset == nextPullOffset && pull != null && pull.isDone()) {
      RemotingCommand reply = RemotingConnection.await(pull);
      pull = null;
      handle(reply, brokers);
      startIsPastEnd = false;
      reportEnd();
    }
    if (pull == null && !isPulledToEnd()) {
      // A broker checks for expired long polls only every five seconds.
      pull = brokers.send(id.getBrokerName(), pullRequest(), LONG_POLL.plusSeconds(5));
      var _ = pull.whenComplete((_, _) -> onReply.run());
    }
    return nextPollOffset == nextPullOffset ? null : nextBatch();
  }

  boolean isReadToEnd() {
    return isPulledToEnd() && nextPollOffset == nextPullOffset;
  }

  void publishLag(long queueEnd) {
    long lag = Math.max(0, Math.min(end, queueEnd) - nextPollOffset);
    LaneMetrics.lag(source.context.metrics(), lane).set((double) lag);
  }

  void release() {
    source.bounds.released(this);
    LaneMetrics.lag(source.context.metrics(), lane).remove();
    source.claimed.remove(id);
  }

  private RemotingCommand pullRequest() {
    PullMessageRequestHeader header = new PullMessageRequestHeader();
    header.setConsumerGroup(source.settings.group());
    header.setQueueOffset(nextPullOffset);
    header.setMaxMsgNums(MAX_PULL_MESSAGES);
    // The flags: no commit, a long poll, a subscription in the request, and no class filter.
    header.setSysFlag(PullSysFlag.buildSysFlag(false, true, true, false));
    header.setCommitOffset(0L);
    header.setSuspendTimeoutMillis(LONG_POLL.toMillis());
    header.setSubscription(source.settings.tagExpression());
    header.setExpressionType(ExpressionType.TAG);
    header.setSubVersion(0L);
    return BrokerClient.request(RequestCode.PULL_MESSAGE, header, id);
  }

  private void handle(RemotingCommand command, BrokerClient brokers) {
    PullReply reply = PullReply.of(command, nextPullOffset);
    if (reply == null) {
      throw brokers
          .failure(id.getBrokerName(), command, RocketMqErrors.REQUEST_FAILED)
          .with(
              ErrorField.RESOURCE, "topic " + id.getTopic() + ", group " + source.settings.group());
    }
    switch (reply.status()) {
      case NORMAL -> {
        unread = reply.messages();
        advanceTo(reply.nextOffset());
      }
      case RESET -> {
        if (!source.context.isPreview()) {
          seek(reply.nextOffset());
        }
      }
      case ILLEGAL -> {
        if (!hasNoOffset) {
          handleOffsetGone(reply.earliestOffset());
        }
        seek(reply.earliestOffset());
      }
    }
  }

  private PolledBatch nextBatch() {
    List<PulledMessage> payloads = new ArrayList<>();
    long bytes = 0;
    while (unread.hasRemaining() && bytes < MAX_BATCH_BYTES) {
      for (var message : PulledMessage.decodeNext(lane, unread)) {
        long offset = message.getQueueOffset();
        if (offset >= nextPollOffset && offset < nextPullOffset && isWanted(message.getTags())) {
          payloads.add(PulledMessage.of(lane, message));
          bytes += payloads.getLast().retainedBytes();
          nextPollOffset = offset + 1;
        }
      }
    }
    if (!unread.hasRemaining() || nextPollOffset == nextPullOffset) {
      nextPollOffset = nextPullOffset;
      unread = ByteBuffer.allocate(0);
      reportEnd();
    }
    return new PolledBatch(lane, payloads, nextPollOffset, bytes);
  }

  /** Brokers compare only the hashes of tags. */
  private boolean isWanted(@Nullable String tag) {
    List<String> tags = source.settings.tags();
    return tags.isEmpty() || (tag != null && tags.contains(tag));
  }

  private void handleOffsetGone(long earliest) {
    if (source.settings.onOffsetGone() == OnOffsetGone.FAIL) {
      throw RocketMqErrors.OFFSET_ILLEGAL
          .because("the broker does not have this offset")
          .with(ErrorField.LANE, lane)
          .with(ErrorField.OFFSET, nextPullOffset);
    }
    String gone = "Offset " + nextPullOffset + " of " + lane + " is gone";
    LOG.log(WARNING, gone + "; going on from " + earliest);
    LaneMetrics.skipped(source.context.metrics(), lane).add(Math.max(0, earliest - nextPullOffset));
  }

  private void advanceTo(long offset) {
    hasNoOffset = false;
    nextPullOffset = Math.max(nextPullOffset, Math.min(offset, end));
  }

  private void seek(long offset) {
    if (offset >= nextPullOffset) {
      advanceTo(offset);
      return;
    }
    // A lane's offsets never go back, so to the engine this is a new lane under the old name.
    listener.lost(Set.of(lane));
    nextPullOffset = offset;
    nextPollOffset = offset;
  }

  private boolean isPulledToEnd() {
    return nextPullOffset >= end && !startIsPastEnd;
  }

  private void reportEnd() {
    if (isReadToEnd()) {
      source.bounds.readToEnd(this);
    }
  }
}
