package dev.weir.toolkit.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ClientTls;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP/1.1 client for connectors. It follows no redirect, never repeats a request that has a
 * body, and puts one deadline on the whole exchange. Thread-safe, and cheap to create.
 *
 * <p>It uses {@link HttpURLConnection}, which needs far less CPU than {@code java.net.http} both to
 * start and to send large bodies. That class cannot time out a write, so each exchange runs on a
 * virtual thread, whose socket closes when the thread is interrupted.
 */
public final class BlockingHttpClient implements AutoCloseable {
  private final ExecutorService exchanges =
      Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("weir-http").factory());
  private final @Nullable SSLSocketFactory tlsSockets;
  private final int connectTimeoutMillis;
  private final int maxReplyBytes;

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
    Exchange exchange = new Exchange(call);
    Future<HttpReply> reply = null;
    try {
      reply = exchanges.submit(exchange);
      return reply.get(NANOSECONDS.convert(timeout), NANOSECONDS);
    } catch (ExecutionException e) {
      throw switch (e.getCause()) {
        case RuntimeException failure -> failure;
        case Error error -> throw error;
        case null, default -> new IllegalStateException(e);
      };
    } catch (TimeoutException _) {
      throw (exchange.isConnected ? Errors.RESPONSE_TIMEOUT : Errors.CONNECTION_TIMEOUT)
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

  /** Cancels the requests under way, and refuses new ones. */
  @Override
  public void close() {
    exchanges.shutdownNow();
  }

  private final class Exchange implements Callable<HttpReply> {
    private final HttpCall call;
    private volatile boolean isConnected;

    Exchange(HttpCall call) {
      this.call = call;
    }

    @Override
    public HttpReply call() {
      HttpURLConnection connection = connect();
      isConnected = true;
      try {
        return call.exchange(connection, maxReplyBytes);
      } catch (IOException | RuntimeException e) {
        connection.disconnect();
        throw e instanceof RuntimeException unchecked ? unchecked : NetworkFailure.translate(e);
      }
    }

    private HttpURLConnection connect() {
      try {
        HttpURLConnection connection = (HttpURLConnection) call.uri().toURL().openConnection();
        if (tlsSockets != null && connection instanceof HttpsURLConnection secure) {
          secure.setSSLSocketFactory(tlsSockets);
        }
        connection.setConnectTimeout(connectTimeoutMillis);
        call.configure(connection);
        connection.connect();
        return connection;
      } catch (IOException e) {
        throw NetworkFailure.translateConnecting(e);
      }
    }
  }
}
