package dev.weir.toolkit.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ClientTls;
import java.io.IOException;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLSocketFactory;
import org.apache.hc.core5.http.HttpException;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP/1.1 client for connectors. It keeps connections alive, follows no redirect, never repeats
 * a request, and puts one deadline on the whole exchange. Thread-safe, and cheap to create.
 *
 * <p>Apache HttpCore writes and parses the messages, with far less CPU than {@code java.net.http}
 * needs to start and to send large bodies. A socket cannot time out a write, so each exchange runs
 * on a virtual thread, whose socket closes when the thread is interrupted.
 */
public final class BlockingHttpClient implements AutoCloseable {
  private final ExecutorService exchanges =
      Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("weir-http").factory());
  private final @Nullable SSLSocketFactory tlsSockets;
  private final int connectTimeoutMillis;
  private final int maxReplyBytes;

  /** The most recently used comes first. Guarded by itself. */
  private final Deque<OutgoingConnection> idle = new ArrayDeque<>();

  /**
   * Reads the files that {@code tls} names.
   *
   * @param maxReplyBytes how much of a reply's body is read; see {@link HttpReply#isTruncated}
   */
  public BlockingHttpClient(ClientTls tls, Duration connectTimeout, int maxReplyBytes) {
    this.tlsSockets = tls.equals(ClientTls.DEFAULT) ? null : tls.sslContext().getSocketFactory();
    this.connectTimeoutMillis =
        Math.clamp(MILLISECONDS.convert(connectTimeout), 1, Integer.MAX_VALUE);
    this.maxReplyBytes = maxReplyBytes;
  }

  /**
   * Blocks until the reply has been read, whatever its status. An interrupt cancels the request.
   *
   * @throws WeirException if the connection fails, or the exchange takes longer than {@code
   *     timeout}. The server may still have acted on the request.
   */
  public HttpReply send(HttpCall call, Duration timeout) {
    AtomicBoolean isConnected = new AtomicBoolean();
    Future<HttpReply> reply = null;
    try {
      reply = exchanges.submit(() -> exchange(call, isConnected));
      return reply.get(NANOSECONDS.convert(timeout), NANOSECONDS);
    } catch (ExecutionException e) {
      throw switch (e.getCause()) {
        case RuntimeException failure -> failure;
        case Error error -> throw error;
        case null, default -> new IllegalStateException(e);
      };
    } catch (TimeoutException _) {
      throw (isConnected.get() ? Errors.RESPONSE_TIMEOUT : Errors.CONNECTION_TIMEOUT)
          .because("no answer within " + timeout.toMillis() + " ms");
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw Errors.CONNECTION_FAILED.because("the request was interrupted");
    } catch (RejectedExecutionException | CancellationException _) {
      throw Errors.CONNECTION_FAILED.because("the client is closed");
    } finally {
      if (reply != null) {
        reply.cancel(true);
      }
    }
  }

  /** Connects to the server, or to the proxy in front of it, and sends nothing. */
  public void checkReachable(URI uri) {
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      socket.connect(HttpRoute.to(uri).firstHop(), connectTimeoutMillis);
    } catch (IOException e) {
      throw NetworkFailure.translateConnecting(e);
    }
  }

  /** Cancels the requests under way, and refuses new ones. */
  @Override
  public void close() {
    exchanges.shutdownNow();
    synchronized (idle) {
      idle.forEach(OutgoingConnection::abort);
    }
  }

  private HttpReply exchange(HttpCall call, AtomicBoolean isConnected) {
    OutgoingConnection connection = acquire(call.uri());
    isConnected.set(true);
    try {
      return connection.exchange(call, maxReplyBytes);
    } catch (IOException | HttpException e) {
      throw NetworkFailure.translate(e);
    } finally {
      release(connection);
    }
  }

  private OutgoingConnection acquire(URI uri) {
    try {
      HttpRoute route = HttpRoute.to(uri);
      for (var pooled = takeIdle(route); pooled != null; pooled = takeIdle(route)) {
        if (pooled.isUsable()) {
          return pooled;
        }
        pooled.abort();
      }
      return route.connect(tlsSockets, connectTimeoutMillis);
    } catch (IOException e) {
      throw NetworkFailure.translateConnecting(e);
    }
  }

  private @Nullable OutgoingConnection takeIdle(HttpRoute route) {
    synchronized (idle) {
      idle.removeIf(OutgoingConnection::abortIfExpired);
      for (OutgoingConnection connection : idle) {
        if (connection.route.equals(route)) {
          idle.remove(connection);
          return connection;
        }
      }
      return null;
    }
  }

  private void release(OutgoingConnection connection) {
    synchronized (idle) {
      if (exchanges.isShutdown() || connection.isClosed()) {
        connection.abort();
      } else {
        idle.push(connection);
      }
    }
  }
}
