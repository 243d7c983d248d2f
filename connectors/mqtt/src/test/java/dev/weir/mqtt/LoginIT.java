package dev.weir.mqtt;

import static dev.weir.mqtt.TestTopic.failureOf;
import static dev.weir.mqtt.TestTopic.numbers;
import static dev.weir.mqtt.TestTopic.open;
import static dev.weir.mqtt.TestTopic.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.api.Secret;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ClientTls;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenSink;
import dev.weir.testservers.MosquittoServer;
import dev.weir.testservers.TestCertificate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class LoginIT {
  private final MosquittoServer server = MosquittoServer.shared();
  private final ClientTls trusting = ClientTls.trusting(server.certificate().pem());

  @TempDir Path state;

  @ParameterizedTest
  @ValueSource(strings = {"5", "3.1.1"})
  @Tag("safe-output")
  void aPasswordIsCheckedOverTls(String version) {
    TestTopic topic = new TestTopic(server.tlsUrl(), version, "open/" + UUID.randomUUID());
    Secret password = Secret.of(MosquittoServer.PASSWORD);
    var source = topic.source().tls(trusting).user(MosquittoServer.USER).password(password);
    var target = topic.sink().tls(trusting).user(MosquittoServer.USER).password(password);
    topic.read(source, state);

    try (DrivenSink<Row> sink = open(target)) {
      assertThat(sink.deliver(List.of(Row.of("n", 0L)))).isEmpty();
    }

    assertThat(texts(topic.read(source, state))).isEqualTo(numbers(0, 1));
    source.password(Secret.of("hunter2"));
    assertThat(failureOf(Errors.CREDENTIALS_INVALID, () -> topic.read(source, state)).render(true))
        .doesNotContain("hunter2");
  }

  @Test
  void aClientCertificateLogsInAndItsLackIsRefused() {
    TestTopic topic = new TestTopic(server.certificateUrl(), "5");
    TestCertificate files = server.certificate();

    assertThat(
            topic.read(topic.source().tls(trusting.presenting(files.pem(), files.keyPem())), state))
        .isEmpty();
    // The broker hangs up after its alert, and either may reach the client first.
    assertThat(
            catchThrowableOfType(WeirException.class, () -> open(topic.sink().tls(trusting)))
                .descriptor())
        .isIn(Errors.CREDENTIALS_INVALID, Errors.CONNECTION_FAILED);
  }

  @Test
  void aCertificateThatIsNotTrustedIsRefused() {
    failureOf(Errors.CREDENTIALS_INVALID, () -> open(new TestTopic(server.tlsUrl(), "5").sink()));
  }

  @Test
  void aTrustedCertificateOfAnotherHostIsRefused() throws IOException {
    TestCertificate other = TestCertificate.createForAnotherHost(state);
    try (ServerSocket listener =
        other
            .sslContext()
            .getServerSocketFactory()
            .createServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      Thread.ofVirtual().start(() -> readOneByte(listener));
      TestTopic topic = new TestTopic("mqtts://127.0.0.1:" + listener.getLocalPort(), "5");
      var settings = topic.sink().tls(ClientTls.trusting(other.pem()));

      assertThat(failureOf(Errors.CREDENTIALS_INVALID, () -> open(settings)))
          .hasMessageContaining("not trusted for its name");
    }
  }

  private static void readOneByte(ServerSocket listener) {
    try (Socket socket = listener.accept()) {
      var _ = socket.getInputStream().read();
    } catch (IOException _) {
      // The client has ended the handshake.
    }
  }
}
