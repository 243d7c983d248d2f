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
 * One queue, from its assignment to a reader until it is taken away. It has at most one reply that
 * is being given to the engine, and one pull under way.
 */
final class HeldQueue implements Bounds.Holding<MessageQueue> {
  private static final System.Logger LOG = System.getLogger(HeldQueue.class.getName());
  private static final ByteBuffer NO_MESSAGES = ByteBuffer.allocate(0);

  private final MessageQueue id;
  private final Lane lane;
  private final Run run;
  private final Puller puller;
  private final LaneListener listener;
  private final long end;

  /** Whether the group has no offset here, so that the queue's start is right wherever it is. */
  private boolean isNew;

  /** Whether the start lay past the queue's end, and the broker has yet to say what that means. */
  private boolean isInDoubt;

  private Link.@Nullable Call pull;
  private ByteBuffer unread = NO_MESSAGES;
  private long pulledTo;
  private long givenTo;

  HeldQueue(MessageQueue id, @Nullable Long start, Run run, Puller puller, LaneListener listener) {
    this.id = id;
    this.run = run;
    this.puller = puller;
    this.listener = listener;
    lane = new Lane(id.getTopic(), id.getBrokerName() + ":" + id.getQueueId());
    end = run.bounds().end(id);
    isNew = start == null;
    pulledTo = requireNonNullElse(start, 0L);
    givenTo = pulledTo;
    isInDoubt = run.bounds().isOvershoot(id, pulledTo);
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
    Link.Call call = pull;
    if (givenTo == pulledTo && call != null && call.future().isDone()) {
      pull = null;
      accept(puller.resultOf(id, pulledTo, call.await()));
      isInDoubt = false;
      reportEnd();
    }
    if (pull == null && !isPulledToEnd()) {
      pull = puller.start(id, pulledTo);
    }
    if (givenTo == pulledTo) {
      return null;
    }
    PolledBatch batch = Batches.cut(lane, unread, givenTo, pulledTo, run.settings().tags());
    givenTo = batch.nextOffset();
    if (givenTo == pulledTo) {
      unread = NO_MESSAGES;
    }
    reportEnd();
    return batch;
  }

  boolean isReadToEnd() {
    return isPulledToEnd() && givenTo == pulledTo;
  }

  void publishLag(long queueEnd) {
    long lag = Math.max(0, Math.min(end, queueEnd) - givenTo);
    LaneMetrics.lag(run.context().metrics(), lane).set((double) lag);
  }

  void release() {
    run.bounds().released(this);
    LaneMetrics.lag(run.context().metrics(), lane).remove();
  }

  private void accept(Puller.Result result) {
    switch (result.status()) {
      case NORMAL -> {
        unread = result.messages();
        advanceTo(result.nextOffset());
      }
      case RESET -> {
        if (!run.context().isPreview()) {
          moveTo(result.nextOffset());
        }
      }
      case ILLEGAL -> {
        if (!isNew) {
          applyPolicy(result.earliestOffset());
        }
        moveTo(result.earliestOffset());
      }
    }
  }

  private void applyPolicy(long earliest) {
    if (run.settings().onOffsetGone() == OnOffsetGone.FAIL) {
      throw RocketMqErrors.OFFSET_ILLEGAL
          .because("the broker does not have this offset")
          .with(ErrorField.LANE, lane)
          .with(ErrorField.OFFSET, pulledTo);
    }
    LOG.log(WARNING, "Offset " + pulledTo + " of " + lane + " is gone; going on from " + earliest);
    LaneMetrics.skipped(run.context().metrics(), lane).add(Math.max(0, earliest - pulledTo));
  }

  private void advanceTo(long offset) {
    isNew = false;
    pulledTo = Math.max(pulledTo, Math.min(offset, end));
  }

  private void moveTo(long offset) {
    if (offset >= pulledTo) {
      advanceTo(offset);
      return;
    }
    // A lane's offsets never go back, so to the engine this is a new lane under the old name.
    listener.lost(Set.of(lane));
    pulledTo = offset;
    givenTo = offset;
  }

  private boolean isPulledToEnd() {
    return pulledTo >= end && !isInDoubt;
  }

  private void reportEnd() {
    if (isReadToEnd()) {
      run.bounds().readToEnd(this);
    }
  }
}
