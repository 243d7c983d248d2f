package dev.weir.avro;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ClientTls;
import dev.weir.toolkit.net.HttpCaller;
import dev.weir.toolkit.net.HttpFailures;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.HttpsURLConnection;

/**
 * Makes one request to a registry, and gives each way of failing its code.
 *
 * <p>It uses {@link HttpURLConnection} because a pipeline makes a handful of requests in its life,
 * and {@code java.net.http} takes over ten times the CPU to start.
 */
final class RegistryHttp {
  static final int MAX_REPLY_BYTES = 4 << 20;
  static final String MAX_REPLY_SIZE = (MAX_REPLY_BYTES >> 20) + " MiB";

  private static final String CHECK_ADDRESS = "Check the registry's address, including its path.";

  private final AvroSettings settings;
  private final RegistryUrl url;
  private final int timeoutMillis;

  RegistryHttp(AvroSettings settings) {
    this.settings = settings;
    this.url = RegistryUrl.parse(requireNonNull(settings.registry()));
    this.timeoutMillis =
        Math.clamp(TimeUnit.MILLISECONDS.convert(settings.timeout()), 1, Integer.MAX_VALUE);
  }

  String server() {
    return url.server();
  }

  /** A reply that holds a schema, or empty for a 404 with one of the {@code absentCodes}. */
  Optional<JsonNode> get(String path, Set<Integer> absentCodes) {
    HttpURLConnection connection = connect(path);
    try {
      int status = connection.getResponseCode();
      if (status == HttpURLConnection.HTTP_OK) {
        return Optional.of(requireSchema(readBody(connection.getInputStream())));
      }
      if (status == HttpURLConnection.HTTP_NOT_FOUND
          && absentCodes.contains(errorCode(connection))) {
        return Optional.empty();
      }
      throw failureOf(status).with(ErrorField.SERVER_CODE, status);
    } catch (SocketTimeoutException e) {
      throw Errors.RESPONSE_TIMEOUT.causedBy(e);
    } catch (IOException e) {
      throw HttpFailures.of(e);
    } finally {
      connection.disconnect();
    }
  }

  private HttpURLConnection connect(String path) {
    try {
      HttpURLConnection connection =
          (HttpURLConnection) URI.create(url.root() + path).toURL().openConnection();
      if (connection instanceof HttpsURLConnection secure
          && !settings.tls().equals(ClientTls.DEFAULT)) {
        secure.setSSLSocketFactory(settings.tls().sslContext().getSocketFactory());
      }
      connection.setInstanceFollowRedirects(false);
      connection.setConnectTimeout(timeoutMillis);
      connection.setReadTimeout(timeoutMillis);
      connection.setRequestProperty(
          "Accept", "application/vnd.schemaregistry.v1+json, application/json");
      if (settings.user() != null) {
        connection.setRequestProperty(
            "Authorization", HttpCaller.basic(settings.user(), settings.password()));
      }
      connection.connect();
      return connection;
    } catch (IOException e) {
      throw HttpFailures.of(e);
    }
  }

  /** Stops soon after the size limit, and at the timeout however steadily the bytes trickle in. */
  private byte[] readBody(InputStream in) throws IOException {
    long startNanos = System.nanoTime();
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    byte[] chunk = new byte[8_192];
    for (int length; body.size() <= MAX_REPLY_BYTES && (length = in.read(chunk)) >= 0; ) {
      if (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos) > timeoutMillis) {
        throw new SocketTimeoutException("The reply came too slowly");
      }
      body.write(chunk, 0, length);
    }
    return body.toByteArray();
  }

  private int errorCode(HttpURLConnection connection) throws IOException {
    InputStream body = connection.getErrorStream();
    return body == null ? 0 : Schemas.readJson(readBody(body)).path("error_code").asInt();
  }

  private static JsonNode requireSchema(byte[] body) {
    if (body.length > MAX_REPLY_BYTES) {
      throw Errors.SCHEMA_MISMATCH
          .because("the registry's reply is over " + MAX_REPLY_SIZE)
          .with(ErrorField.REMEDY, CHECK_ADDRESS);
    }
    JsonNode reply = Schemas.readJson(body);
    if (!reply.path("schema").isTextual()) {
      throw notARegistry();
    }
    return reply;
  }

  private static WeirException failureOf(int status) {
    return switch (status) {
      case 404 -> notARegistry();
      case 301, 302, 303, 307, 308 ->
          wrongAddress("the address redirects, and redirects are not followed");
      case 401, 403, 408, 429, 504 -> HttpFailures.ofStatus(status);
      default -> Errors.CONNECTION_FAILED.because("the registry answered with an error");
    };
  }

  static WeirException notARegistry() {
    return wrongAddress("the reply is not that of a schema registry");
  }

  private static WeirException wrongAddress(String reason) {
    return Errors.NOT_FOUND
        .because(reason)
        .with(ErrorField.SETTING, "registry")
        .with(ErrorField.REMEDY, CHECK_ADDRESS);
  }
}
