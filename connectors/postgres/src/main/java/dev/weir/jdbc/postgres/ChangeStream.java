package dev.weir.jdbc.postgres;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.jdbc.client.Queries;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyDual;
import org.postgresql.replication.LogSequenceNumber;

/**
 * Speaks the streaming replication protocol over the driver's two-way COPY. The driver's own stream
 * hides the server's keepalives, without which a frozen server looks like an idle one. Nothing is
 * confirmed here but what the worker has committed.
 */
final class ChangeStream {
  private static final long MAX_STATUS_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long MAX_BATCH_AGE_NANOS = MILLISECONDS.toNanos(20);
  private static final long IDLE_PAUSE_NANOS = MILLISECONDS.toNanos(5);

  /** A data message begins with its kind, two positions and a time. */
  private static final int DATA_HEADER_BYTES = 1 + 3 * Long.BYTES;

  private static final int STATUS_BYTES = 1 + 4 * Long.BYTES + 1;
  private static final long SERVER_EPOCH_MILLIS = 946_684_800_000L;

  /**
   * The slot is invalid, the publication is younger than the slot, or a file of the log is gone.
   */
  static final Set<String> STATES_OF_LOSS = Set.of("55000", "42704", "58P01");

  private final Session session;
  private final CopyDual copy;
  private final Feed feed;
  private final ChangeDecoder decoder;
  private final LongSupplier committedLsn;
  private final Runnable upkeep;
  private final long statusIntervalNanos;
  private long statusAtNanos;
  private long handedOverAtNanos = System.nanoTime();
  private long markedLsn;

  /** Starts at the decoder's boundary. {@code upkeep} is called often, paused or not. */
  ChangeStream(
      Session session,
      Subscription subscription,
      Feed feed,
      ChangeDecoder decoder,
      LongSupplier committedLsn,
      Runnable upkeep,
      Duration timeout) {
    this.session = session;
    this.feed = feed;
    this.decoder = decoder;
    this.committedLsn = committedLsn;
    this.upkeep = upkeep;
    this.markedLsn = decoder.boundaryLsn();
    this.statusIntervalNanos = Math.min(MAX_STATUS_INTERVAL_NANOS, timeout.toNanos() / 4);
    this.statusAtNanos = System.nanoTime() - statusIntervalNanos;
    String command =
        "START_REPLICATION SLOT %s LOGICAL %s (proto_version '1', publication_names '%s')"
            .formatted(
                Queries.quote(subscription.slot().name()),
                LogSequenceNumber.valueOf(markedLsn).asString(),
                subscription.publication().sql());
    try {
      this.copy = session.copies().copyDual(command);
    } catch (SQLException e) {
      throw failure(session, e);
    }
  }

  /** Gives what commits before {@code endLsn}, and confirms commits until the feed is closed. */
  void run(long endLsn) {
    try {
      while (decoder.boundaryLsn() < endLsn) {
        step();
      }
      handOver();
      feed.end();
      while (true) {
        pause();
        keepAlive();
      }
    } catch (CancellationException _) {
      report(committedLsn.getAsLong(), false);
    }
  }

  private void step() {
    byte[] message = receive(false);
    if (message != null) {
      accept(message);
      long nowNanos = System.nanoTime();
      if (feed.isFull()
          || (!feed.isEmpty() && nowNanos - handedOverAtNanos > MAX_BATCH_AGE_NANOS)) {
        handOver();
      }
      if (isStatusDue(nowNanos)) {
        exchangeStatus();
      }
    } else if (!feed.isEmpty()) {
      handOver();
    } else if (isStatusDue(System.nanoTime())) {
      exchangeStatus();
    } else {
      pause();
    }
  }

  /**
   * Asks for an answer and waits for the next message, so that silence becomes a timeout. While
   * only other tables are written, an empty batch lets the worker commit the new position.
   */
  private void exchangeStatus() {
    if (decoder.boundaryLsn() > markedLsn) {
      handOver();
    }
    upkeep.run();
    report(committedLsn.getAsLong(), true);
    byte[] answer = receive(true);
    if (answer != null) {
      accept(answer);
    }
  }

  private void accept(byte[] bytes) {
    ByteBuffer message = ByteBuffer.wrap(bytes);
    if (bytes[0] == 'w') {
      decoder.decode(message.position(DATA_HEADER_BYTES));
    } else if (bytes[0] == 'k') {
      decoder.reach(message.getLong(1));
      if (bytes[bytes.length - 1] != 0) {
        // A server that shuts down waits until all is confirmed, unless no position is named.
        report(0, false);
      }
    }
  }

  private void handOver() {
    long lsn = decoder.boundaryLsn();
    long offset = decoder.boundaryOffset();
    if (lsn > markedLsn) {
      markedLsn = lsn;
      feed.mark(offset, progress -> progress.reaching(lsn, offset));
    }
    feed.handOver(this::keepAlive);
    handedOverAtNanos = System.nanoTime();
  }

  /** The server ends a session that stays silent, also while it is not being read. */
  private void keepAlive() {
    if (isStatusDue(System.nanoTime())) {
      upkeep.run();
      report(committedLsn.getAsLong(), false);
    }
  }

  private boolean isStatusDue(long nowNanos) {
    return nowNanos - statusAtNanos >= statusIntervalNanos;
  }

  private void pause() {
    feed.requireOpen();
    LockSupport.parkNanos(IDLE_PAUSE_NANOS);
  }

  private byte @Nullable [] receive(boolean block) {
    try {
      return activeCopy().readFromCopy(block);
    } catch (SQLException e) {
      throw failure(session, e);
    }
  }

  /** Tells the server what has been received, and up to where it may remove its log. */
  private void report(long confirmedLsn, boolean wantsAnswer) {
    ByteBuffer status = ByteBuffer.allocate(STATUS_BYTES).put((byte) 'r');
    status.putLong(decoder.boundaryLsn()).putLong(confirmedLsn).putLong(confirmedLsn);
    status.putLong(MILLISECONDS.toMicros(System.currentTimeMillis() - SERVER_EPOCH_MILLIS));
    status.put((byte) (wantsAnswer ? 1 : 0));
    try {
      activeCopy().writeToCopy(status.array(), 0, STATUS_BYTES);
      copy.flushCopy();
    } catch (SQLException e) {
      throw failure(session, e);
    }
    if (confirmedLsn != 0) {
      statusAtNanos = System.nanoTime();
    }
  }

  private CopyDual activeCopy() {
    if (!copy.isActive()) {
      throw Errors.CONNECTION_FAILED.because("the server has ended the stream of changes");
    }
    return copy;
  }

  private static WeirException failure(Session session, SQLException cause) {
    if (!STATES_OF_LOSS.contains(requireNonNullElse(cause.getSQLState(), ""))) {
      return session.failure(cause);
    }
    return PostgresErrors.CHANGES_LOST
        .causedBy(cause)
        .with(ErrorField.SERVER_CODE, cause.getSQLState())
        .with(
            ErrorField.REASON, "the slot needs log that is gone, or is older than the publication")
        .with(
            ErrorField.REMEDY,
            "Drop the slot, and run again: the error then gives the ways to go on.");
  }
}
