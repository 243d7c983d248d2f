package dev.weir.toolkit.net;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.toolkit.disk.Disk;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.apache.hc.core5.http.MessageConstraintException;
import org.apache.hc.core5.http.impl.io.SocketHolder;

/**
 * A server's socket on which no read or write can block for ever, however slow the client is.
 *
 * <p>A read normally ends with the socket's own timeout, after which the server can still reply.
 * That timeout does not cover writes, or a TLS record that arrives byte by byte, so another thread
 * calls {@link #abortIfStalled} too.
 */
final class DeadlineSocket extends SocketHolder {
  /** Leaves the socket's own timeout the time to fire first. */
  private static final long ABORT_DELAY_NANOS = SECONDS.toNanos(1);

  private static final int WRITE_BYTES = 64 << 10;

  private final Socket tcp;
  private final Duration writeTimeout;
  private long readDeadlineNanos;
  private long readableBytes;

  // The connection's thread writes these, and the acceptor reads them.
  private volatile long blockedUntilNanos;
  private volatile boolean isBlocked;

  private interface Io {
    int run() throws IOException;
  }

  /**
   * @param socket {@code tcp} itself, or the TLS socket on top of it
   */
  DeadlineSocket(Socket socket, Socket tcp, Duration writeTimeout) {
    super(socket);
    this.tcp = tcp;
    this.writeTimeout = writeTimeout;
  }

  /** Reads fail with a {@link SocketTimeoutException} once this time has passed. */
  void limitReadTime(Duration timeout) {
    readDeadlineNanos = deadlineAfter(timeout);
  }

  /** Reads fail with a {@link MessageConstraintException} after this many more bytes. */
  void limitReadBytes(long bytes) {
    readableBytes = bytes;
  }

  /**
   * Tells the client that nothing more follows, and discards its input until it closes too. Closing
   * with unread input would reset the connection, and the client could miss its reply.
   */
  void shutDown(Duration timeout) throws IOException {
    limitReadTime(timeout);
    limitReadBytes(Long.MAX_VALUE);
    block(
        readDeadlineNanos,
        () -> {
          getSocket().shutdownOutput();
          return 0;
        });
    getInputStream().transferTo(OutputStream.nullOutputStream());
  }

  /** May be called from any thread. */
  void abortIfStalled(long nowNanos) {
    if (isBlocked && nowNanos - blockedUntilNanos > ABORT_DELAY_NANOS) {
      abort();
    }
  }

  /** May be called from any thread, and never blocks. */
  void abort() {
    Disk.release(tcp);
  }

  @Override
  protected InputStream getInputStream(Socket socket) throws IOException {
    return new FilterInputStream(socket.getInputStream()) {
      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        long remainingMillis = NANOSECONDS.toMillis(readDeadlineNanos - System.nanoTime());
        if (remainingMillis < 0) {
          throw new SocketTimeoutException("The request is too slow");
        }
        if (readableBytes <= 0) {
          throw new MessageConstraintException("The headers are too long");
        }
        socket.setSoTimeout(Math.clamp(remainingMillis, 1, Integer.MAX_VALUE));
        int wanted = (int) Math.min(length, readableBytes);
        int count = block(readDeadlineNanos, () -> in.read(bytes, offset, wanted));
        readableBytes -= Math.max(count, 0);
        return count;
      }
    };
  }

  @Override
  protected OutputStream getOutputStream(Socket socket) throws IOException {
    return new FilterOutputStream(socket.getOutputStream()) {
      // Each piece has its own deadline, so that a slow client can still read a large reply.
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
          int start = offset + done;
          int count = Math.min(WRITE_BYTES, length - done);
          done +=
              block(
                  deadlineAfter(writeTimeout),
                  () -> {
                    out.write(bytes, start, count);
                    return count;
                  });
        }
      }
    };
  }

  private int block(long deadlineNanos, Io io) throws IOException {
    blockedUntilNanos = deadlineNanos;
    isBlocked = true;
    try {
      return io.run();
    } finally {
      isBlocked = false;
    }
  }

  /** The timeout is capped, so that differences between times do not overflow. */
  private static long deadlineAfter(Duration timeout) {
    return System.nanoTime() + Math.min(NANOSECONDS.convert(timeout), Long.MAX_VALUE / 2);
  }
}
