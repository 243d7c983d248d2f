package dev.weir.toolkit.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.Secret;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.jspecify.annotations.Nullable;

/** One request, which one thread builds and then gives to {@link BlockingHttpClient#send}. */
public final class HttpCall {

  private static final String OWN_HEADERS =
      "connection|content-length|expect|host|transfer-encoding|upgrade";

  private final String method;
  private final URI uri;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private @Nullable Body body;

  /** Negative if the body is sent in chunks. */
  private int bodyLength;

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

  /** False for a name that is not valid, or of a header that the client sets itself. */
  public static boolean canSet(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return lower.matches("[a-z0-9!#$%&'*+.^_`|~-]+") && !lower.matches(OWN_HEADERS);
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
    bodyLength = -1;
    return header("Content-Type", contentType);
  }

  public URI uri() {
    return uri;
  }

  /** The value to which a header has been set, or null. */
  public @Nullable String header(String name) {
    return headers.get(name);
  }

  /** {@code abort} closes the connection that will carry the request. */
  ClassicHttpRequest toRequest(HttpRoute route, Runnable abort) {
    ClassicHttpRequest request =
        new BasicClassicHttpRequest(method, null, null, route.requestTarget(uri));
    request.addHeader(HttpHeaders.HOST, route.authority());
    headers.forEach(request::addHeader);
    Body content = body;
    if (bodyLength < 0) {
      request.addHeader(HttpHeaders.TRANSFER_ENCODING, "chunked");
    } else if (content != null || !method.equals("GET")) {
      request.addHeader(HttpHeaders.CONTENT_LENGTH, bodyLength);
    }
    if (content != null) {
      request.setEntity(
          new EntityTemplate(bodyLength, null, null, out -> write(content, out, abort)));
    }
    return request;
  }

  private static void write(Body body, OutputStream out, Runnable abort) throws IOException {
    try {
      body.writeTo(new InterruptibleOutput(out));
    } catch (Throwable e) {
      // HttpCore ends the body even now, and the server would take it for complete.
      abort.run();
      throw e;
    }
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
