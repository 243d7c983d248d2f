package dev.weir.toolkit.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.Secret;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ClientTls;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's HTTP client as a connector needs it: HTTP/1.1, no redirects, coded failures, and one
 * deadline for the whole exchange, where the client's own ends with the reply's headers.
 */
public final class HttpCaller implements AutoCloseable {
  private final HttpClient client;

  public HttpCaller(ClientTls tls, Duration connectTimeout) {
    HttpClient.Builder builder =
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(connectTimeout);
    client =
        (tls.equals(ClientTls.DEFAULT) ? builder : builder.sslContext(tls.sslContext())).build();
  }

  /** The value of an {@code Authorization} header. */
  public static String basic(String user, @Nullable Secret password) {
    String pair = user + ":" + (password == null ? "" : password.reveal());
    return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
  }

  /**
   * Blocks until the whole reply is there, whatever its status. An interrupt ends the request.
   *
   * @param body should bound what it keeps, as {@link HttpResponse.BodyHandlers#limiting} does
   * @throws WeirException if no whole reply comes in time
   */
  public <T> HttpResponse<T> send(
      HttpRequest request, HttpResponse.BodyHandler<T> body, Duration timeout) {
    Future<HttpResponse<T>> exchange = client.sendAsync(request, body);
    try {
      return exchange.get(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw HttpFailures.of(requireNonNull(e.getCause()));
    } catch (TimeoutException e) {
      exchange.cancel(true);
      throw Errors.RESPONSE_TIMEOUT.because("no answer within " + timeout.toMillis() + " ms");
    } catch (InterruptedException e) {
      exchange.cancel(true);
      Thread.currentThread().interrupt();
      throw Errors.CONNECTION_FAILED.because("the request was interrupted");
    } catch (CancellationException e) {
      throw Errors.CONNECTION_FAILED.because("the client is closed");
    }
  }

  /** Ends the requests under way, and refuses more. */
  @Override
  public void close() {
    client.shutdownNow();
  }
}
