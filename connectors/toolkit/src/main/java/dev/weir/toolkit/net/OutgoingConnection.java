package dev.weir.toolkit.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.DefaultHttpResponseParser;
import org.apache.hc.core5.http.impl.io.HttpRequestExecutor;
import org.apache.hc.core5.http.protocol.HttpCoreContext;

/** One connection of a {@link BlockingHttpClient}, which carries one request at a time. */
final class OutgoingConnection {
  private static final Http1Config CONFIG =
      Http1Config.custom().setMaxLineLength(64 << 10).setMaxHeaderCount(4_000).build();
  private static final HttpRequestExecutor EXECUTOR = new HttpRequestExecutor();

  /** A firewall may drop a connection that is idle for longer, and tell neither side. */
  private static final long MAX_IDLE_NANOS = SECONDS.toNanos(20);

  /** Finding out whether the server has closed takes a millisecond, so busy connections skip it. */
  private static final long CHECK_AFTER_NANOS = MILLISECONDS.toNanos(100);

  final HttpRoute route;

  // The default parser would ignore CONFIG.
  private final DefaultBHttpClientConnection http =
      new DefaultBHttpClientConnection(
          CONFIG, null, null, null, null, null, _ -> new DefaultHttpResponseParser(CONFIG));
  private final Socket socket;
  private final Socket tcp;
  private long idleSinceNanos;

  /** {@code socket} is {@code tcp} itself, or the TLS socket on top of it. */
  OutgoingConnection(HttpRoute route, Socket socket, Socket tcp) throws IOException {
    this.route = route;
    this.socket = socket;
    this.tcp = tcp;
    http.bind(socket);
  }

  /** Sends the request once. Leaves the connection open only if it can carry another. */
  HttpReply exchange(HttpCall call, int maxReplyBytes) throws IOException, HttpException {
    boolean keepsAlive = false;
    try {
      // The client's deadline ends an exchange, not the socket's.
      socket.setSoTimeout(0);
      ClassicHttpRequest request = call.toRequest(route, this::abort);
      HttpCoreContext context = HttpCoreContext.create();
      ClassicHttpResponse response = EXECUTOR.execute(request, http, context);
      Map<String, String> headers = new HashMap<>();
      for (Header header : response.getHeaders()) {
        headers.putIfAbsent(header.getName().toLowerCase(Locale.ROOT), header.getValue());
      }
      HttpEntity entity = response.getEntity();
      // The stream is not closed, since that would read a body of any length to its end.
      InputStream in = entity == null ? InputStream.nullInputStream() : entity.getContent();
      byte[] body = in.readNBytes(maxReplyBytes);
      boolean isTruncated = body.length == maxReplyBytes && in.read() >= 0;
      keepsAlive = !isTruncated && EXECUTOR.keepAlive(request, response, http, context);
      idleSinceNanos = System.nanoTime();
      return new HttpReply(response.getCode(), headers, body, isTruncated);
    } finally {
      if (!keepsAlive) {
        abort();
      }
    }
  }

  /** Closes this idle connection if it is too old, and returns whether it has. */
  boolean abortIfExpired() {
    if (System.nanoTime() - idleSinceNanos > MAX_IDLE_NANOS) {
      abort();
    }
    return isClosed();
  }

  /** False if the server has closed this idle connection, or has sent something unasked. */
  boolean isUsable() {
    try {
      if (System.nanoTime() - idleSinceNanos < CHECK_AFTER_NANOS) {
        return true;
      }
      socket.setSoTimeout(1);
      var _ = socket.getInputStream().read();
      return false;
    } catch (SocketTimeoutException _) {
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  boolean isClosed() {
    return tcp.isClosed();
  }

  /** Never blocks, as closing the TLS socket could. */
  void abort() {
    Disk.release(tcp);
  }
}
