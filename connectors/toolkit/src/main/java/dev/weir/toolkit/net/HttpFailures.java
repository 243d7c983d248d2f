package dev.weir.toolkit.net;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gives codes to the ways in which an HTTP request fails. A connector first picks out the statuses
 * that mean something particular on its server, and leaves the others to this class. None of these
 * failures blames a record.
 */
public final class HttpFailures {
  private static final int MAX_CAUSES = 10;

  private HttpFailures() {}

  /**
   * For what {@code HttpClient} or {@code HttpURLConnection} threw. The latter has one exception
   * for both timeouts, which is taken as the connection's.
   */
  public static WeirException of(Throwable thrown) {
    if (thrown instanceof HttpConnectTimeoutException || thrown instanceof SocketTimeoutException) {
      return Errors.CONNECTION_TIMEOUT.causedBy(thrown);
    }
    if (thrown instanceof HttpTimeoutException) {
      return Errors.RESPONSE_TIMEOUT.causedBy(thrown);
    }
    if (hasCause(thrown, CertificateException.class)) {
      return Errors.CREDENTIALS_INVALID
          .causedBy(thrown)
          .with(ErrorField.REASON, "the server's certificate is not trusted for its name")
          .with(ErrorField.REMEDY, "Check the host name, or set ca_file.");
    }
    WeirException failure = Errors.CONNECTION_FAILED.wrap(thrown);
    if (hasCause(thrown, UnknownHostException.class)
        || hasCause(thrown, UnresolvedAddressException.class)) {
      return failure.with(ErrorField.REASON, "its host name does not resolve");
    }
    return hasCause(thrown, ConnectException.class)
        ? failure.with(ErrorField.REASON, "nothing accepts connections at its address")
        : failure;
  }

  /** As {@link #ofStatus}, with the wait that {@code Retry-After} asks for. */
  public static WeirException of(HttpResponse<?> reply) {
    WeirException failure = ofStatus(reply.statusCode());
    return retryAfter(reply).map(failure::retryAfter).orElse(failure);
  }

  /** For a status that the caller does not take as success. */
  public static WeirException ofStatus(int status) {
    String reason = "the server answered with HTTP status " + status;
    WeirException failure =
        switch (status) {
          case 301, 302, 303, 307, 308 ->
              Errors.REQUEST_UNSUPPORTED
                  .because("the address redirects, and redirects are not followed")
                  .with(ErrorField.REMEDY, "Give the address that it redirects to.");
          case 400, 413, 422 -> Errors.BODY_INVALID.because(reason);
          case 401, 407 -> Errors.CREDENTIALS_INVALID.because(reason);
          case 403 -> Errors.PERMISSION_DENIED.because(reason);
          case 404, 410 -> Errors.NOT_FOUND.because(reason);
          case 405, 406, 411, 414, 415, 426, 431, 501, 505 ->
              Errors.REQUEST_UNSUPPORTED.because(reason);
          case 408, 504 -> Errors.RESPONSE_TIMEOUT.because(reason);
          case 429 -> Errors.QUEUE_SATURATED.because(reason);
          default ->
              Errors.CONNECTION_FAILED
                  .because(reason)
                  .with(
                      ErrorField.REMEDY,
                      "Read the log of the server, or of a proxy in front of it.");
        };
    return failure.with(ErrorField.SERVER_CODE, status);
  }

  /** The reply's {@code Retry-After}, in seconds or as a date; empty if it is neither. */
  public static Optional<Duration> retryAfter(HttpResponse<?> reply) {
    return reply.headers().firstValue("Retry-After").flatMap(HttpFailures::delay);
  }

  private static boolean hasCause(Throwable thrown, Class<? extends Throwable> kind) {
    return Stream.iterate(thrown, link -> link != null, Throwable::getCause)
        .limit(MAX_CAUSES)
        .anyMatch(kind::isInstance);
  }

  private static Optional<Duration> delay(String header) {
    try {
      return Optional.of(
          header.matches("\\d{1,18}")
              ? Duration.ofSeconds(Long.parseLong(header))
              : Duration.between(
                  Instant.now(),
                  ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME)));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}
