package dev.weir.mqtt;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.source.Lane;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceContext;
import dev.weir.api.source.SourceReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads one connection as one lane, since acknowledgements must keep the order of arrival. A commit
 * sends those acknowledgements. The broker gives the unacknowledged messages to the next
 * connection.
 */
final class MqttReader implements SourceReader {
  private static final Duration PREVIEW_IDLE = Duration.ofSeconds(5);

  private final MqttConnection connection;
  private final Lane lane;
  private final boolean isPreview;
  private final ReceiveBuffer buffer;
  private final PersistentSession session;
  private final @Nullable Duration untilIdle;
  private final CompletableFuture<Boolean> firstArrival = new CompletableFuture<>();
  private long lastActivityNanos;

  /** A frozen broker is silent too, so a finite run ends only once it has answered this request. */
  private @Nullable CompletableFuture<?> idleProbe;

  MqttReader(MqttSourceSettings settings, SourceContext context, LaneListener listener) {
    isPreview = context.isPreview();
    // Offsets start at 0 on each connection, so each needs a lane of its own. Otherwise different
    // messages would get the same error id, and a replay would confuse them.
    lane = new Lane(String.join(",", settings.topics()), UUID.randomUUID().toString());
    connection = new MqttConnection(settings);
    try {
      long maxBytes = context.workerBudgetBytes() / 2;
      buffer = new ReceiveBuffer(connection, lane, settings.retained(), maxBytes);
      connection.onMessage(
          packet -> {
            buffer.add(packet);
            firstArrival.complete(true);
            listener.wake();
          });
      session = new PersistentSession(connection, settings, context);
      session.awaitSubscription(firstArrival);
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
    untilIdle =
        isPreview ? requireNonNullElse(settings.untilIdle(), PREVIEW_IDLE) : settings.untilIdle();
    recordActivity();
  }

  @Override
  public @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
    connection.requireOpen();
    session.handleReplies();
    boolean isWanted = wanted.test(lane);
    if (!isWanted || !buffer.hasUnpolled()) {
      LockSupport.parkNanos(maxWait.toNanos());
    }
    if (!isWanted) {
      return null;
    }
    if (!buffer.hasUnpolled()) {
      probeIfIdle();
      return null;
    }
    PolledBatch batch = buffer.poll();
    recordActivity();
    if (isPreview) {
      buffer.acknowledgeBefore(batch.nextOffset());
    }
    return batch;
  }

  @Override
  public boolean commit(Map<Lane, Long> nextOffsets) {
    connection.requireOpen();
    Long nextOffset = nextOffsets.get(lane);
    if (nextOffset != null && !isPreview) {
      buffer.acknowledgeBefore(nextOffset);
      recordActivity();
    }
    return true;
  }

  @Override
  public boolean hasWindow() {
    return true;
  }

  @Override
  public boolean awaitsCommit() {
    return buffer.awaitsAcknowledgement();
  }

  @Override
  public boolean isExhausted() {
    return idleProbe != null
        && idleProbe.isDone()
        && !connection.hasEnded()
        && session.hasAllReplies()
        && !buffer.hasUnpolled();
  }

  @Override
  public void close() {
    connection.close();
  }

  private void probeIfIdle() {
    long idleNanos = System.nanoTime() - lastActivityNanos;
    if (idleProbe == null && untilIdle != null && idleNanos >= untilIdle.toNanos()) {
      // Nobody subscribes to this filter, so the request changes nothing.
      idleProbe = connection.request(MqttPackets.unsubscribe(List.of("weir/" + UUID.randomUUID())));
    }
  }

  /** A message has arrived, or an acknowledgement has made room for one. */
  private void recordActivity() {
    lastActivityNanos = System.nanoTime();
    idleProbe = null;
  }
}
