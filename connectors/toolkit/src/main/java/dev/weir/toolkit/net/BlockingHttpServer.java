package dev.weir.toolkit.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.api.net.ServerTls;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP/1.1 server with a virtual thread for each connection, so that a handler may block and a
 * slow client holds up no other. Apache HttpCore parses and writes the messages.
 *
 * <p>The JDK's own server is not used, because it takes its limits only for the whole JVM.
 */
public final class BlockingHttpServer implements AutoCloseable {
  private static final int ACCEPT_QUEUE = 1_024;
  private static final int TICK_MILLIS = 500;
  private static final long PAUSE_NANOS = MILLISECONDS.toNanos(20);

  /** For replies that are under way, such as that to the request which has stopped the run. */
  private static final long CLOSE_WAIT_MILLIS = 1_000;

  private final ServerSocket listener;
  private final @Nullable SSLSocketFactory tlsSockets;
  private final boolean needsClientCertificate;
  private final Limits limits;
  private final Set<AcceptedConnection> connections = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads =
      Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("weir-http-server").factory());

  /** Answers requests. It is called on many threads at once. */
  public interface Handler {
    /** Must call {@link HttpServerExchange#reply} before it returns. */
    void handle(HttpServerExchange exchange) throws IOException;

    /** Replies to a request that is not valid HTTP (4xx, 505), or whose handler failed (500). */
    default void handleError(HttpServerExchange exchange, int status) throws IOException {
      exchange.reply(status, "text/plain", new byte[0]);
    }
  }

  /**
   * What clients may take from the server.
   *
   * @param closesExcess whether a connection past the limit is closed, or waits to be accepted
   * @param maxHeaderBytes the size of a request's line and headers together
   * @param idleTimeout how long the next request's headers may take, and a write may stall
   * @param bodyTimeout how long a request's body may take, after its headers
   */
  public record Limits(
      int maxConnections,
      boolean closesExcess,
      int maxHeaderBytes,
      Duration idleTimeout,
      Duration bodyTimeout) {}

  /** Takes the port, but accepts no connection before {@link #serve}. */
  public BlockingHttpServer(InetSocketAddress address, @Nullable ServerTls tls, Limits limits)
      throws IOException {
    this.tlsSockets = tls == null ? null : tls.sslContext().getSocketFactory();
    this.needsClientCertificate = tls != null && tls.needsClientCertificate();
    this.limits = limits;
    this.listener = new ServerSocket();
    try {
      listener.bind(address, ACCEPT_QUEUE);
      listener.setSoTimeout(TICK_MILLIS);
    } catch (IOException e) {
      listener.close();
      throw e;
    }
  }

  /** Starts serving, and returns at once. */
  public void serve(Handler handler) {
    threads.execute(() -> acceptUntilClosed(handler));
  }

  /** The bound address, whose port is the real one also if 0 was asked for. */
  public InetSocketAddress address() {
    return (InetSocketAddress) listener.getLocalSocketAddress();
  }

  /** Frees the port, waits up to a second for the requests under way, and closes every socket. */
  @Override
  public void close() {
    Disk.release(listener);
    threads.shutdown();
    connections.forEach(AcceptedConnection::stop);
    try {
      var _ = threads.awaitTermination(CLOSE_WAIT_MILLIS, MILLISECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    connections.forEach(connection -> connection.socket.abort());
  }

  private void acceptUntilClosed(Handler handler) {
    long checkedAtNanos = System.nanoTime();
    while (!listener.isClosed()) {
      acceptOne(handler);
      long nowNanos = System.nanoTime();
      if (nowNanos - checkedAtNanos >= MILLISECONDS.toNanos(TICK_MILLIS)) {
        checkedAtNanos = nowNanos;
        connections.forEach(connection -> connection.socket.abortIfStalled(nowNanos));
      }
    }
  }

  private void acceptOne(Handler handler) {
    if (isFull() && !limits.closesExcess()) {
      LockSupport.parkNanos(PAUSE_NANOS);
      return;
    }
    try {
      Socket tcp = listener.accept();
      if (isFull() || !tryToStart(tcp, handler)) {
        tcp.close();
      }
    } catch (SocketTimeoutException _) {
      // It is time to look for stalled connections.
    } catch (IOException _) {
      // The listener is closed, or the process has run out of file descriptors for now.
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }

  private boolean isFull() {
    return connections.size() >= limits.maxConnections();
  }

  private boolean tryToStart(Socket tcp, Handler handler) {
    try {
      tcp.setTcpNoDelay(true);
      AcceptedConnection connection =
          new AcceptedConnection(
              new DeadlineSocket(withTls(tcp), tcp, limits.idleTimeout()), limits);
      connections.add(connection);
      threads.execute(
          () -> {
            try {
              connection.serve(handler);
            } finally {
              connections.remove(connection);
            }
          });
      return true;
    } catch (IOException | RejectedExecutionException _) {
      return false;
    }
  }

  /** The handshake happens later, in the connection's first read. */
  private Socket withTls(Socket tcp) throws IOException {
    if (tlsSockets == null) {
      return tcp;
    }
    SSLSocket secure = (SSLSocket) tlsSockets.createSocket(tcp, null, true);
    secure.setNeedClientAuth(needsClientCertificate);
    return secure;
  }
}
