package dev.weir.toolkit.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A server's reply, of any status.
 *
 * @param headers the first value of each header, by its name in lower case
 * @param isTruncated true if the body was longer than the client's limit, and this is its start
 */
public record HttpReply(int status, Map<String, String> headers, byte[] body, boolean isTruncated) {
  public @Nullable String header(String name) {
    return headers.get(name.toLowerCase(Locale.ROOT));
  }

  public String text() {
    return new String(body, UTF_8);
  }

  /** The failure that the status stands for, with the wait that {@code Retry-After} asks for. */
  public WeirException failure() {
    return failureOf(status).retryAfter(retryAfter().orElse(Duration.ZERO));
  }

  /** The {@code Retry-After} header, in seconds or as a date. Empty if it is neither. */
  public Optional<Duration> retryAfter() {
    String value = header("Retry-After");
    if (value == null) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          value.matches("\\d{1,18}")
              ? Duration.ofSeconds(Long.parseLong(value))
              : Duration.between(
                  Instant.now(), ZonedDateTime.parse(value, DateTimeFormatter.RFC_1123_DATE_TIME)));
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }

  /**
   * The general meaning of a status that is not a success. It never blames a record: a connector
   * first picks out the statuses that have a special meaning on its server.
   */
  public static WeirException failureOf(int status) {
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
}
