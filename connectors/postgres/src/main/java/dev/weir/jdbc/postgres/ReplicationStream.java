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
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyDual;
import org.postgresql.replication.LogSequenceNumber;

/**
 * Runs the streaming replication protocol over the driver's two-way COPY. The driver's own
 * replication API hides the server's keepalives, without which a frozen server looks like an idle
 * one. Only an LSN that the worker has committed is confirmed to the server.
 */
final class ReplicationStream {
  private static final long MAX_STATUS_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long MAX_BATCH_AGE_NANOS = MILLISECONDS.toNanos(20);
  private static final long IDLE_PAUSE_NANOS = MILLISECONDS.toNanos(5);

  /** An XLogData message starts with its type, two LSNs and a time. */
  private static final int DATA_HEADER_BYTES = 1 + 3 * Long.BYTES;

  private static final int STATUS_BYTES = 1 + 4 * Long.BYTES + 1;

  /**
   * The SQLSTATEs that mean lost changes: the slot is invalid, the publication is newer than the
   * slot, or a WAL file is gone.
   */
  static final Set<String> LOST_CHANGES_STATES = Set.of("55000", "42704", "58P01");

  private final PostgresSession session;
  private final CopyDual copy;
  private final ChangeQueue queue;
  private final ChangeDecoder decoder;

  private final Runnable maintenance;
  private final long statusIntervalNanos;
  private long statusAtNanos;
  private long flushedAtNanos = System.nanoTime();
  private long enqueuedLsn;

  /** Starts at the decoder's LSN. Calls {@code maintenance} often, even under backpressure. */
  ReplicationStream(
      PostgresSession session,
      Subscription subscription,
      ChangeQueue queue,
      ChangeDecoder decoder,
      Runnable maintenance,
      Duration timeout) {
    this.session = session;
    this.queue = queue;
    this.decoder = decoder;

    this.maintenance = maintenance;
    this.enqueuedLsn = decoder.boundaryLsn();
    this.statusIntervalNanos = Math.min(MAX_STATUS_INTERVAL_NANOS, timeout.toNanos() / 4);
    this.statusAtNanos = System.nanoTime() - statusIntervalNanos;
    String command =
        "START_REPLICATION SLOT %s LOGICAL %s (proto_version '1', publication_names '%s')"
            .formatted(
                Queries.quote(subscription.slot().name()),
                LogSequenceNumber.valueOf(enqueuedLsn).asString(),
                subscription.publication().sql());
    try {
      this.copy = session.copies().copyDual(command);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /**
   * Streams the transactions that commit before {@code endLsn}, and then keeps confirming the
   * worker's commits until the queue is closed.
   */
  void run(long endLsn) {
    try {
      while (decoder.boundaryLsn() < endLsn) {
        step();
      }
      flush();
      queue.end();
      while (true) {
        pause();
        keepAlive();
      }
    } catch (CancellationException _) {
      sendStatus(queue.committedLsn(), false);
    }
  }

  private void step() {
    byte[] message = receive(false);
    if (message != null) {
      accept(message);
      long nowNanos = System.nanoTime();
      if (queue.isFull() || (!queue.isEmpty() && nowNanos - flushedAtNanos > MAX_BATCH_AGE_NANOS)) {
        flush();
      }
      if (isStatusDue(nowNanos)) {
        exchangeStatus();
      }
    } else if (!queue.isEmpty()) {
      flush();
    } else if (isStatusDue(System.nanoTime())) {
      exchangeStatus();
    } else {
      pause();
    }
  }

  /**
   * Asks the server for a reply and blocks for the next message, so that a silent server causes a
   * timeout. If only other tables have been written, an empty batch lets the worker commit the new
   * LSN.
   */
  private void exchangeStatus() {
    if (decoder.boundaryLsn() > enqueuedLsn) {
      flush();
    }
    maintenance.run();
    sendStatus(queue.committedLsn(), true);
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
      decoder.advanceTo(message.getLong(1));
      if (bytes[bytes.length - 1] != 0) {
        // The server asks for a reply. During a shutdown it waits until everything is confirmed,
        // unless the reply holds no LSN.
        sendStatus(0, false);
      }
    }
  }

  private void flush() {
    long lsn = decoder.boundaryLsn();
    long offset = decoder.boundaryOffset();
    if (lsn > enqueuedLsn) {
      enqueuedLsn = lsn;
      queue.updateCheckpointAt(offset, checkpoint -> checkpoint.atBoundary(lsn, offset));
    }
    queue.flush(this::keepAlive);
    flushedAtNanos = System.nanoTime();
  }

  /** The server drops a silent client, so send a status even while the stream is not being read. */
  private void keepAlive() {
    if (isStatusDue(System.nanoTime())) {
      maintenance.run();
      sendStatus(queue.committedLsn(), false);
    }
  }

  private boolean isStatusDue(long nowNanos) {
    return nowNanos - statusAtNanos >= statusIntervalNanos;
  }

  private void pause() {
    queue.requireOpen();
    LockSupport.parkNanos(IDLE_PAUSE_NANOS);
  }

  private byte @Nullable [] receive(boolean block) {
    try {
      return activeCopy().readFromCopy(block);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Sends a standby status update. The server may remove its WAL before the confirmed LSN. */
  private void sendStatus(long confirmedLsn, boolean wantsAnswer) {
    ByteBuffer status = ByteBuffer.allocate(STATUS_BYTES).put((byte) 'r');
    status.putLong(decoder.boundaryLsn()).putLong(confirmedLsn).putLong(confirmedLsn);
    status.putLong(Commit.SERVER_EPOCH.until(Instant.now(), ChronoUnit.MICROS));
    status.put((byte) (wantsAnswer ? 1 : 0));
    try {
      activeCopy().writeToCopy(status.array(), 0, STATUS_BYTES);
      copy.flushCopy();
    } catch (SQLException e) {
      throw failure(e);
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

  private WeirException failure(SQLException cause) {
    if (!LOST_CHANGES_STATES.contains(requireNonNullElse(cause.getSQLState(), ""))) {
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
