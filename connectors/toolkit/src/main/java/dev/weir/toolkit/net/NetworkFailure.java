package dev.weir.toolkit.net;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.net.ConnectException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpTimeoutException;
import java.nio.channels.InterruptedByTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * The ways in which a connection fails, whatever its protocol. Client libraries wrap the JDK's
 * exceptions in their own, so the whole chain of causes is searched. If several constants match,
 * the first one wins.
 */
public enum NetworkFailure {
  UNTRUSTED_CERTIFICATE,
  CONNECT_TIMEOUT,
  /** Any other timeout. A plain socket throws the same exception for connecting and for reading. */
  TIMEOUT,
  UNKNOWN_HOST,
  CONNECTION_REFUSED,
  TLS_HANDSHAKE,
  /** Any other failure of TLS, as when the server speaks plain text. */
  TLS_PROTOCOL,
  CONNECTION_LOST;

  /** A chain of causes can be circular. */
  private static final int MAX_CAUSES = 20;

  /**
   * Gives a code to whatever a client library threw. A cause that has a code already keeps it, and
   * an unknown exception becomes {@code transport.connection.failed}.
   */
  public static WeirException translate(Throwable thrown) {
    return find(thrown).orElse(CONNECTION_LOST).toException(thrown);
  }

  /** As {@link #translate}, for a call that only connects, so that any timeout is a connect's. */
  public static WeirException translateConnecting(Throwable thrown) {
    NetworkFailure failure = find(thrown).orElse(CONNECTION_LOST);
    return (failure == TIMEOUT ? CONNECT_TIMEOUT : failure).toException(thrown);
  }

  /** Classifies an exception together with its causes. Empty if none is a network failure. */
  public static Optional<NetworkFailure> find(@Nullable Throwable thrown) {
    return causes(thrown).flatMap(cause -> of(cause).stream()).min(Enum::compareTo);
  }

  /** Classifies one exception, and ignores its causes. */
  public static Optional<NetworkFailure> of(Throwable thrown) {
    return Optional.ofNullable(
        switch (thrown) {
          case CertificateException _ -> UNTRUSTED_CERTIFICATE;
          case HttpConnectTimeoutException _ -> CONNECT_TIMEOUT;
          case HttpTimeoutException _,
              SocketTimeoutException _,
              InterruptedByTimeoutException _,
              TimeoutException _ ->
              TIMEOUT;
          case UnknownHostException _, UnresolvedAddressException _ -> UNKNOWN_HOST;
          case ConnectException _ -> CONNECTION_REFUSED;
          case SSLHandshakeException _ -> TLS_HANDSHAKE;
          case SSLException _ -> TLS_PROTOCOL;
          case SocketException _ -> CONNECTION_LOST;
          default -> null;
        });
  }

  /** The exception and then its causes, outermost first. */
  public static Stream<Throwable> causes(@Nullable Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES);
  }

  /** True if the exception or one of its causes is a failure of this kind. */
  public boolean isIn(@Nullable Throwable thrown) {
    return causes(thrown).anyMatch(cause -> of(cause).orElse(null) == this);
  }

  public boolean isTls() {
    return this == UNTRUSTED_CERTIFICATE || this == TLS_HANDSHAKE || this == TLS_PROTOCOL;
  }

  public ErrorDescriptor descriptor() {
    return switch (this) {
      case UNTRUSTED_CERTIFICATE -> Errors.CREDENTIALS_INVALID;
      case CONNECT_TIMEOUT -> Errors.CONNECTION_TIMEOUT;
      case TIMEOUT -> Errors.RESPONSE_TIMEOUT;
      default -> Errors.CONNECTION_FAILED;
    };
  }

  /** The reason to show to users, or null if the code's own message says enough. */
  public @Nullable String reason() {
    return switch (this) {
      case UNTRUSTED_CERTIFICATE -> "the server's certificate is not trusted for its name";
      case UNKNOWN_HOST -> "its host name does not resolve";
      case CONNECTION_REFUSED -> "nothing accepts connections at its address";
      default -> null;
    };
  }

  private WeirException toException(Throwable thrown) {
    return descriptor()
        .wrap(thrown)
        .with(ErrorField.REASON, reason())
        .with(
            ErrorField.REMEDY,
            this == UNTRUSTED_CERTIFICATE ? "Check the host name, or set ca_file." : null);
  }
}
