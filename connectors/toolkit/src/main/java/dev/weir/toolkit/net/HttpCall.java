package dev.weir.toolkit.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.Secret;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One request, which one thread builds and then gives to {@link BlockingHttpClient#send}. */
public final class HttpCall {
  /**
   * The JDK's system property that lets a request have {@code Origin}, {@code Via} and the like.
   */
  public static final String ALLOW_RESTRICTED_HEADERS = "sun.net.http.allowRestrictedHeaders";

  private static final String OWN_HEADERS =
      "connection|content-length|expect|host|transfer-encoding|upgrade";
  private static final String RESTRICTED_HEADERS =
      "access-control-request-(headers|method)|content-transfer-encoding|keep-alive|origin"
          + "|trailer|via|sec-.*";
  private static final int CHUNK_BYTES = 256 << 10;

  private final String method;
  private final URI uri;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private @Nullable Body body;

  /** Negative if the body is sent in chunks. */
  private int bodyLength = -1;

  /** A request body that writes itself to the socket, so that it is never held whole. */
  public interface Body {
    /**
     * Runs on another thread than the caller's. If it throws, the connection is cut, so it must not
     * close {@code out} after a failure: closing marks the body as complete.
     */
    void writeTo(OutputStream out) throws IOException;
  }

  public HttpCall(String method, URI uri) {
    this.method = method;
    this.uri = uri;
    header("User-Agent", "weir");
  }

  public static HttpCall get(URI uri) {
    return new HttpCall("GET", uri);
  }

  public static HttpCall post(URI uri) {
    return new HttpCall("POST", uri);
  }

  /**
   * Whether a header of this name would be sent. The client sets some headers itself, and the JDK
   * silently drops those of browsers and proxies unless a system property allows them.
   */
  public static boolean canSet(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return lower.matches("[a-z0-9!#$%&'*+.^_`|~-]+")
        && !lower.matches(OWN_HEADERS)
        && (Boolean.getBoolean(ALLOW_RESTRICTED_HEADERS) || !lower.matches(RESTRICTED_HEADERS));
  }

  /** Adds a query to an address that has none. The values are escaped, and the names are not. */
  public static URI withQuery(URI address, Map<String, String> parameters) {
    StringJoiner uri = new StringJoiner("&", address + "?", "");
    parameters.forEach((name, value) -> uri.add(name + "=" + URLEncoder.encode(value, UTF_8)));
    return URI.create(uri.toString());
  }

  /**
   * Sets a header, replacing any earlier value.
   *
   * @throws WeirException if no header can hold the value, which the failure does not quote
   */
  public HttpCall header(String name, String value) {
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if ((c < ' ' && c != '\t') || c == 0x7f || c > 0xff) {
        throw Errors.CONFIGURATION_INVALID.because(
            "the header " + name + " cannot be set, or not to such a value");
      }
    }
    headers.put(name, value.strip());
    return this;
  }

  /** Logs in with HTTP basic authentication. Does nothing if {@code user} is null. */
  public HttpCall basicAuth(@Nullable String user, @Nullable Secret password) {
    if (user == null) {
      return this;
    }
    String pair = user + ":" + (password == null ? "" : password.reveal());
    return header(
        "Authorization", "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
  }

  /** Sends these bytes with a {@code Content-Length}. They are not copied. */
  public HttpCall body(String contentType, byte[] bytes) {
    body(contentType, out -> out.write(bytes));
    bodyLength = bytes.length;
    return this;
  }

  /** Sends a body of unknown length in chunks. */
  public HttpCall body(String contentType, Body streamed) {
    body = streamed;
    return header("Content-Type", contentType);
  }

  public URI uri() {
    return uri;
  }

  /** The value to which a header has been set, or null. */
  public @Nullable String header(String name) {
    return headers.get(name);
  }

  /** Describes this request to a connection that is not yet connected. */
  void configure(HttpURLConnection connection) throws IOException {
    connection.setRequestMethod(method);
    connection.setInstanceFollowRedirects(false);
    if (!method.equals("GET")) {
      connection.setDoOutput(true);
      // Without a type, the JDK would declare even an empty body to be a form.
      connection.setRequestProperty("Content-Type", "application/json");
    }
    headers.forEach(connection::setRequestProperty);
    // Streaming avoids a copy of the body, and turns off the JDK's own second attempt at a POST.
    if (bodyLength >= 0) {
      connection.setFixedLengthStreamingMode(bodyLength);
    } else if (body != null) {
      connection.setChunkedStreamingMode(CHUNK_BYTES);
    }
  }

  /** Writes the body to a connected connection, and reads the reply. */
  HttpReply exchange(HttpURLConnection connection, int maxReplyBytes) throws IOException {
    if (connection.getDoOutput()) {
      OutputStream out = connection.getOutputStream();
      if (body != null) {
        body.writeTo(new InterruptibleOutput(out));
      }
      out.close();
    }
    int status = connection.getResponseCode();
    Map<String, String> replyHeaders = headersOf(connection);
    try (InputStream in =
        status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
      if (in == null) {
        return new HttpReply(status, replyHeaders, new byte[0], false);
      }
      byte[] bytes = in.readNBytes(maxReplyBytes);
      boolean isTruncated = bytes.length == maxReplyBytes && in.read() >= 0;
      // The JDK takes a connection that closes early for the end of a body of known length.
      if (!isTruncated && status != 204 && bytes.length < connection.getContentLengthLong()) {
        throw new IOException("The reply was cut short");
      }
      return new HttpReply(status, replyHeaders, bytes, isTruncated);
    }
  }

  private static Map<String, String> headersOf(HttpURLConnection connection) {
    Map<String, String> headers = new HashMap<>();
    for (int i = 0; connection.getHeaderField(i) != null; i++) {
      String name = connection.getHeaderFieldKey(i);
      if (name != null) {
        headers.putIfAbsent(name.toLowerCase(Locale.ROOT), connection.getHeaderField(i));
      }
    }
    return headers;
  }

  /** Sends nothing once the caller has given up, since it may then reuse the body's buffers. */
  private static final class InterruptibleOutput extends FilterOutputStream {
    InterruptibleOutput(OutputStream out) {
      super(out);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      if (Thread.currentThread().isInterrupted()) {
        throw new IOException("The request was cancelled");
      }
      out.write(bytes, offset, length);
    }
  }
}
