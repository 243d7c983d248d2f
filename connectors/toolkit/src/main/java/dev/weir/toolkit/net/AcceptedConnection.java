package dev.weir.toolkit.net;

import java.io.IOException;
import java.time.Duration;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.ProtocolException;
import org.apache.hc.core5.http.RequestHeaderFieldsTooLargeException;
import org.apache.hc.core5.http.UnsupportedHttpVersionException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.impl.io.DefaultHttpRequestParser;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;

/** Serves the requests of one client connection, one after another, on that connection's thread. */
final class AcceptedConnection extends DefaultBHttpServerConnection {
  /** How long the server reads and discards input that nobody wants, so that its reply arrives. */
  static final Duration DISCARD_TIMEOUT = Duration.ofSeconds(10);

  /**
   * The buffers are small, since most connections are idle; larger reads and writes bypass them.
   * The socket limits the headers' total size, so HttpCore's own limits are off.
   */
  private static final Http1Config CONFIG =
      Http1Config.custom()
          .setBufferSize(2 << 10)
          .setMaxLineLength(-1)
          .setMaxHeaderCount(-1)
          .build();

  final DeadlineSocket socket;
  final BlockingHttpServer.Limits limits;

  private volatile boolean isIdle = true;
  private volatile boolean isStopping;

  AcceptedConnection(DeadlineSocket socket, BlockingHttpServer.Limits limits) throws IOException {
    // The default parser would ignore CONFIG.
    super(null, CONFIG, null, null, null, null, _ -> new DefaultHttpRequestParser(CONFIG), null);
    this.socket = socket;
    this.limits = limits;
    bind(socket);
  }

  /** Returns when the connection has ended. */
  void serve(BlockingHttpServer.Handler handler) {
    try {
      boolean keepsAlive = true;
      while (keepsAlive && !isStopping) {
        keepsAlive = serveNext(handler);
        // Set before isStopping is read, so that either this thread or stop() sees the other.
        isIdle = true;
      }
      if (!isStopping) {
        socket.shutDown(DISCARD_TIMEOUT);
      }
    } catch (IOException _) {
      // The client has gone, or is too slow: there is nobody to tell.
    } finally {
      socket.abort();
    }
  }

  /** Closes the connection now if it is idle, and otherwise after the current reply. */
  void stop() {
    isStopping = true;
    if (isIdle) {
      socket.abort();
    }
  }

  boolean isStopping() {
    return isStopping;
  }

  /** Returns whether the connection can carry another request. */
  private boolean serveNext(BlockingHttpServer.Handler handler) throws IOException {
    socket.limitReadTime(limits.idleTimeout());
    socket.limitReadBytes(limits.maxHeaderBytes());
    HttpServerExchange exchange;
    try {
      ClassicHttpRequest request = receiveRequestHeader();
      if (request == null) {
        return false;
      }
      isIdle = false;
      rejectIfAmbiguous(request);
      receiveRequestEntity(request);
      exchange = new HttpServerExchange(this, request);
    } catch (HttpException | IllegalArgumentException e) {
      return refuse(handler, statusOf(e));
    }
    socket.limitReadTime(limits.bodyTimeout());
    try {
      handler.handle(exchange);
    } catch (RuntimeException _) {
      // The client is told below, unless it has had its reply.
    }
    return exchange.hasReplied() ? exchange.finish() : refuse(handler, 500);
  }

  /** A proxy in front could see another path, or another end of the body, than this server. */
  private static void rejectIfAmbiguous(ClassicHttpRequest request) throws ProtocolException {
    Header length = request.getFirstHeader(HttpHeaders.CONTENT_LENGTH);
    if (length != null
        && (request.containsHeader(HttpHeaders.TRANSFER_ENCODING)
            || length.getValue().startsWith("+"))) {
      throw new ProtocolException("The body's length is ambiguous");
    }
    // The parser also takes the start of a path such as //a/b for a host.
    Header host = request.getFirstHeader(HttpHeaders.HOST);
    if (request.getAuthority() != null
        && (host == null || !host.getValue().equalsIgnoreCase(request.getAuthority().toString()))) {
      throw new ProtocolException("The request names two hosts");
    }
  }

  private static int statusOf(Exception malformed) {
    return switch (malformed) {
      case RequestHeaderFieldsTooLargeException _ -> 431;
      case UnsupportedHttpVersionException _ -> 505;
      default -> 400;
    };
  }

  private boolean refuse(BlockingHttpServer.Handler handler, int status) throws IOException {
    ClassicHttpRequest placeholder = new BasicClassicHttpRequest("GET", "/");
    placeholder.setHeader(HttpHeaders.CONNECTION, "close");
    handler.handleError(new HttpServerExchange(this, placeholder), status);
    return false;
  }
}
