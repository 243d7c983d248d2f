package dev.weir.toolkit.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpVersion;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.http.protocol.ResponseDate;
import org.jspecify.annotations.Nullable;

/**
 * One request to a {@link BlockingHttpServer}, and its reply. Only its handler's thread uses it.
 */
public final class HttpServerExchange {
  private static final ResponseDate DATE = new ResponseDate();

  private final AcceptedConnection connection;
  private final ClassicHttpRequest request;
  private final ClassicHttpResponse response = new BasicClassicHttpResponse(200);
  private final String path;
  private final String query;
  private final InputStream body;

  /** The client sends its body only after an interim reply, which has not been sent yet. */
  private boolean awaitsContinue;

  private boolean keepsAlive;
  private boolean hasReplied;

  HttpServerExchange(AcceptedConnection connection, ClassicHttpRequest request) throws IOException {
    this.connection = connection;
    this.request = request;
    String[] target = request.getRequestUri().split("\\?", 2);
    this.path = URLDecoder.decode(target[0].replace("+", "%2B"), UTF_8);
    this.query = target.length == 1 ? "" : target[1];
    HttpEntity entity = request.getEntity();
    this.body = entity == null ? InputStream.nullInputStream() : new Body(entity.getContent());
    boolean isHttp10 = HttpVersion.HTTP_1_0.equals(request.getVersion());
    this.awaitsContinue = !isHttp10 && headerContains(HttpHeaders.EXPECT, "100-continue");
    this.keepsAlive =
        isHttp10
            ? headerContains(HttpHeaders.CONNECTION, "keep-alive")
            : !headerContains(HttpHeaders.CONNECTION, "close");
  }

  public String method() {
    return request.getMethod();
  }

  /** The path, with its escapes decoded. */
  public String path() {
    return path;
  }

  /** The query as it was sent, without the question mark. Empty if there is none. */
  public String rawQuery() {
    return query;
  }

  /** The first value of a request header, or null. */
  public @Nullable String header(String name) {
    Header header = request.getFirstHeader(name);
    return header == null ? null : header.getValue();
  }

  public List<String> headers(String name) {
    return Arrays.stream(request.getHeaders(name)).map(Header::getValue).toList();
  }

  /** The length that the client has announced, or -1 for a body in chunks. */
  public long contentLength() {
    return request.getEntity() == null ? 0 : request.getEntity().getContentLength();
  }

  /**
   * A read throws if the body is cut short, and throws {@link java.net.SocketTimeoutException}
   * after the server's {@code bodyTimeout}. The handler need neither read it all nor close it.
   */
  public InputStream body() {
    return body;
  }

  public void setReplyHeader(String name, String value) {
    response.setHeader(name, value);
  }

  /** Sends the whole reply, once. A {@code HEAD} request gets only its headers. */
  public void reply(int status, String contentType, byte[] content) throws IOException {
    hasReplied = true;
    keepsAlive &= !awaitsContinue && !connection.isStopping();
    response.setCode(status);
    response.setHeader(HttpHeaders.CONTENT_TYPE, contentType);
    response.setHeader(HttpHeaders.CONTENT_LENGTH, content.length);
    response.setHeader(HttpHeaders.CONNECTION, keepsAlive ? "keep-alive" : "close");
    if (!method().equals("HEAD")) {
      response.setEntity(new ByteArrayEntity(content, null));
    }
    send(response);
  }

  boolean hasReplied() {
    return hasReplied;
  }

  /**
   * Discards the rest of the body, since many clients read no reply until they have sent it all.
   * Returns whether the connection can carry another request.
   */
  boolean finish() throws IOException {
    connection.socket.limitReadTime(AcceptedConnection.DISCARD_TIMEOUT);
    if (keepsAlive && body.read() >= 0) {
      body.transferTo(OutputStream.nullOutputStream());
    }
    return keepsAlive;
  }

  private void send(ClassicHttpResponse reply) throws IOException {
    try {
      DATE.process(reply, null, HttpCoreContext.create());
      connection.sendResponseHeader(reply);
      connection.sendResponseEntity(reply);
      connection.flush();
    } catch (HttpException e) {
      throw new IOException(e);
    }
  }

  private boolean headerContains(String name, String token) {
    String value = header(name);
    return value != null && value.toLowerCase(Locale.ROOT).contains(token);
  }

  private final class Body extends FilterInputStream {
    Body(InputStream content) {
      super(content);
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      try {
        if (awaitsContinue) {
          awaitsContinue = false;
          send(new BasicClassicHttpResponse(100));
        }
        // This bounds the chunk headers and the trailers, which the parser holds in memory.
        connection.socket.limitReadBytes((long) length + connection.limits.maxHeaderBytes());
        return in.read(bytes, offset, length);
      } catch (IOException e) {
        keepsAlive = false;
        throw e;
      }
    }

    /** The library's stream would read to its end here. */
    @Override
    public void close() {}
  }
}
