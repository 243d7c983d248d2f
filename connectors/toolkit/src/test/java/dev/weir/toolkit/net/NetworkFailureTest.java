package dev.weir.toolkit.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;

final class NetworkFailureTest {
  @Test
  void theMostSpecificCauseDecides() {
    Throwable untrusted =
        new IOException(new SSLHandshakeException("private", new CertificateException()));
    Throwable unresolved = new ConnectException().initCause(new UnresolvedAddressException());

    assertThat(NetworkFailure.translate(untrusted))
        .hasMessageContainingAll("auth.credentials.invalid", "is not trusted")
        .hasMessageNotContaining("private");
    assertThat(NetworkFailure.TLS_HANDSHAKE.isIn(untrusted)).isTrue();
    assertThat(NetworkFailure.find(unresolved)).contains(NetworkFailure.UNKNOWN_HOST);
  }

  @Test
  void aSocketTimeoutDependsOnWhatTheCallerWasDoing() {
    Throwable timeout = new SocketTimeoutException();

    assertThat(NetworkFailure.translate(timeout).descriptor()).isEqualTo(Errors.RESPONSE_TIMEOUT);
    assertThat(NetworkFailure.translateConnecting(timeout).descriptor())
        .isEqualTo(Errors.CONNECTION_TIMEOUT);
  }

  @Test
  void aCauseWithACodeKeepsIt() {
    WeirException coded = Errors.PERMISSION_DENIED.because("no");

    assertThat(NetworkFailure.translate(new IOException(coded))).isSameAs(coded);
  }

  @Test
  void anUnknownCircularChainIsAFailedConnection() {
    Throwable first = new IOException();
    first.initCause(new IOException(first));

    assertThat(NetworkFailure.find(first)).isEmpty();
    assertThat(NetworkFailure.translate(first).descriptor()).isEqualTo(Errors.CONNECTION_FAILED);
  }
}
