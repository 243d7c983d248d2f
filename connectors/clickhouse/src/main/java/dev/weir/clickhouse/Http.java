package dev.weir.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ClientTls;
import dev.weir.toolkit.net.HttpCaller;
import dev.weir.toolkit.net.HttpFailures;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * POSTs with a deadline. Thread-safe.
 *
 * <p>{@link HttpURLConnection} costs the least CPU of the usual clients, but cannot time out a
 * write. So each exchange runs on a virtual thread, whose socket closes when it is interrupted.
 */
final class Http implements AutoCloseable {
  private static final int CHUNK_BYTES = 256 << 10;
  private static final int MAX_REPLY_BYTES = 8 << 20;

  private final ExecutorService exchanges =
      Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("weir-clickhouse").factory());
  private final ClickHouseSettings settings;
  private final @Nullable SSLSocketFactory trust;

  /** What follows the statement. */
  interface Body {
    default Map<String, String> headers() {
      return Map.of();
    }

    void writeTo(OutputStream out) throws IOException;
  }

  Http(ClickHouseSettings settings) {
    this.settings = settings;
    this.trust =
        settings.caFile() == null
            ? null
            : ClientTls.trusting(settings.caFile()).sslContext().getSocketFactory();
  }

  /**
   * Sends one request, once, and follows no redirect.
   *
   * @throws WeirException if no whole reply comes in time
   */
  Reply post(URI server, Map<String, String> parameters, Body body) {
    Future<Reply> exchange = null;
    try {
      exchange = exchanges.submit(() -> exchange(server, parameters, body));
      return exchange.get(
          TimeUnit.NANOSECONDS.convert(settings.requestTimeout()), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw failure(requireNonNull(e.getCause()));
    } catch (TimeoutException e) {
      throw Errors.RESPONSE_TIMEOUT
          .because("no answer within " + settings.requestTimeout().toMillis() + " ms")
          .with(ErrorField.SETTING, "request_timeout");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Errors.CONNECTION_FAILED.because("the request was interrupted");
    } catch (RejectedExecutionException | CancellationException e) {
      throw Errors.CONNECTION_FAILED.because("the sink is closed");
    } finally {
      if (exchange != null) {
        exchange.cancel(true);
      }
    }
  }

  /** Ends the requests under way, and refuses more. */
  @Override
  public void close() {
    exchanges.shutdownNow();
  }

  private Reply exchange(URI server, Map<String, String> parameters, Body body) throws IOException {
    HttpURLConnection connection = open(server, parameters);
    try {
      body.headers().forEach(connection::setRequestProperty);
      body.writeTo(new UntilInterrupted(connection.getOutputStream()));
      return read(connection);
    } catch (IOException | RuntimeException e) {
      connection.disconnect();
      throw e;
    }
  }

  private HttpURLConnection open(URI server, Map<String, String> parameters) throws IOException {
    StringJoiner target = new StringJoiner("&", server + "?", "");
    parameters.forEach((name, value) -> target.add(name + "=" + URLEncoder.encode(value, UTF_8)));
    HttpURLConnection connection =
        (HttpURLConnection) URI.create(target.toString()).toURL().openConnection();
    if (trust != null && connection instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(trust);
    }
    connection.setRequestMethod("POST");
    connection.setDoOutput(true);
    // Streaming also turns off the JDK's own second attempt at a POST.
    connection.setChunkedStreamingMode(CHUNK_BYTES);
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout(
        Math.clamp(settings.connectTimeout().toMillis(), 1, Integer.MAX_VALUE));
    connection.setRequestProperty("Content-Type", "application/octet-stream");
    connection.setRequestProperty("User-Agent", "weir");
    connection.setRequestProperty(
        "Authorization", HttpCaller.basic(settings.user(), settings.password()));
    return connection;
  }

  private static Reply read(HttpURLConnection connection) throws IOException {
    int status = connection.getResponseCode();
    String code = connection.getHeaderField("X-ClickHouse-Exception-Code");
    try (InputStream in =
        status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
      if (in == null) {
        // An error with no body, or a 401 or 407, whose body the JDK drops.
        return new Reply(status, code, new byte[0], true);
      }
      byte[] body = in.readNBytes(MAX_REPLY_BYTES);
      boolean whole = body.length < MAX_REPLY_BYTES;
      // The JDK takes a connection that closes early for the end of a body of known length.
      if (whole && body.length < connection.getContentLengthLong()) {
        throw new IOException("The reply was cut short");
      }
      return new Reply(status, code, body, whole);
    }
  }

  private static RuntimeException failure(Throwable cause) {
    return switch (cause) {
      case IOException e -> HttpFailures.of(e);
      case RuntimeException e -> e;
      case Error e -> throw e;
      default -> new IllegalStateException(cause);
    };
  }

  /** Sends nothing once the caller has given up, since it may then reuse the body's buffers. */
  private static final class UntilInterrupted extends FilterOutputStream {
    UntilInterrupted(OutputStream out) {
      super(out);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      if (Thread.currentThread().isInterrupted()) {
        throw new IOException("The request was given up");
      }
      out.write(bytes, offset, length);
    }
  }
}
