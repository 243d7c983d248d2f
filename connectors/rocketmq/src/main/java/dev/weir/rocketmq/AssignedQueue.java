package dev.weir.rocketmq;

import static java.lang.System.Logger.Level.WARNING;
import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.source.Lane;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.PolledBatch;
import dev.weir.rocketmq.RocketMqSourceSettings.OnOffsetGone;
import dev.weir.toolkit.source.Bounds;
import dev.weir.toolkit.source.LaneMetrics;
import java.nio.ByteBuffer;
import java.util.Set;
import org.apache.rocketmq.common.message.MessageQueue;
import org.jspecify.annotations.Nullable;

/**
 * One queue, from its assignment to a reader until it is taken away. It buffers at most one reply,
 * and has at most one pull in flight.
 */
final class AssignedQueue implements Bounds.Holding<MessageQueue> {
  private static final System.Logger LOG = System.getLogger(AssignedQueue.class.getName());
  private static final ByteBuffer NO_MESSAGES = ByteBuffer.allocate(0);

  private final MessageQueue id;
  private final Lane lane;
  private final ConsumerContext consumer;
  private final PullClient pullClient;
  private final LaneListener listener;
  private final long end;

  /** Whether the group has no offset here. Reading then starts at the earliest, with no error. */
  private boolean hasNoOffset;

  /** Whether the committed offset lay past the queue's end, and no pull has tested it yet. */
  private boolean startIsPastEnd;

  private @Nullable PendingReply pull;
  private ByteBuffer unread = NO_MESSAGES;
  private long nextPullOffset;
  private long nextPollOffset;

  AssignedQueue(
      MessageQueue id,
      @Nullable Long start,
      ConsumerContext consumer,
      PullClient pullClient,
      LaneListener listener) {
    this.id = id;
    this.consumer = consumer;
    this.pullClient = pullClient;
    this.listener = listener;
    lane = new Lane(id.getTopic(), id.getBrokerName() + ":" + id.getQueueId());
    end = consumer.bounds().end(id);
    hasNoOffset = start == null;
    nextPullOffset = requireNonNullElse(start, 0L);
    nextPollOffset = nextPullOffset;
    startIsPastEnd = consumer.bounds().isOvershoot(id, nextPullOffset);
    reportEnd();
  }

  @Override
  public MessageQueue id() {
    return id;
  }

  Lane lane() {
    return lane;
  }

  /** The next batch, if there is one yet. Never waits for the broker. */
  @Nullable PolledBatch poll() {
    PendingReply reply = pull;
    if (nextPollOffset == nextPullOffset && reply != null && reply.future().isDone()) {
      pull = null;
      handle(pullClient.resultOf(id, nextPullOffset, reply.await()));
      startIsPastEnd = false;
      reportEnd();
    }
    if (pull == null && !isPulledToEnd()) {
      pull = pullClient.start(id, nextPullOffset);
    }
    if (nextPollOffset == nextPullOffset) {
      return null;
    }
    PolledBatch batch =
        PullDecoder.nextBatch(
            lane, unread, nextPollOffset, nextPullOffset, consumer.settings().tags());
    nextPollOffset = batch.nextOffset();
    if (nextPollOffset == nextPullOffset) {
      unread = NO_MESSAGES;
    }
    reportEnd();
    return batch;
  }

  boolean isReadToEnd() {
    return isPulledToEnd() && nextPollOffset == nextPullOffset;
  }

  void publishLag(long queueEnd) {
    long lag = Math.max(0, Math.min(end, queueEnd) - nextPollOffset);
    LaneMetrics.lag(consumer.context().metrics(), lane).set((double) lag);
  }

  void release() {
    consumer.bounds().released(this);
    LaneMetrics.lag(consumer.context().metrics(), lane).remove();
  }

  private void handle(PullClient.Result result) {
    switch (result.status()) {
      case NORMAL -> {
        unread = result.messages();
        advanceTo(result.nextOffset());
      }
      case RESET -> {
        if (!consumer.context().isPreview()) {
          seek(result.nextOffset());
        }
      }
      case ILLEGAL -> {
        if (!hasNoOffset) {
          handleOffsetGone(result.earliestOffset());
        }
        seek(result.earliestOffset());
      }
    }
  }

  private void handleOffsetGone(long earliest) {
    if (consumer.settings().onOffsetGone() == OnOffsetGone.FAIL) {
      throw RocketMqErrors.OFFSET_ILLEGAL
          .because("the broker does not have this offset")
          .with(ErrorField.LANE, lane)
          .with(ErrorField.OFFSET, nextPullOffset);
    }
    LOG.log(
        WARNING,
        "Offset " + nextPullOffset + " of " + lane + " is gone; going on from " + earliest);
    LaneMetrics.skipped(consumer.context().metrics(), lane)
        .add(Math.max(0, earliest - nextPullOffset));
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
      consumer.bounds().readToEnd(this);
    }
  }
}
