package dev.weir.kafka;

import static dev.weir.kafka.Failures.failureOf;
import static dev.weir.kafka.Run.deliverAll;
import static dev.weir.kafka.TestTopic.openSink;
import static dev.weir.kafka.TestTopic.texts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.net.ClientTls;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenSink;
import dev.weir.testservers.KafkaServer;
import dev.weir.testservers.TestCertificate;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The {@code tls} setting against a broker that asks for a client certificate, or for a login. */
final class TlsSettingIT {
  @TempDir static Path folder;
  private static TestCertificate client;
  private static KafkaServer server;
  private static ClientTls trustingBroker;

  @BeforeAll
  static void startServer() {
    client = TestCertificate.create(folder);
    server =
        KafkaServer.builder()
            .tls()
            .sasl()
            .property("listener.name.ssl.ssl.client.auth", "required")
            .property("ssl.truststore.type", "PEM")
            .property("ssl.truststore.location", client.pem().toString())
            // The SASL listener keeps its name, and gets TLS.
            .property(
                "listener.security.protocol.map",
                "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SSL:SSL,SASL_PLAINTEXT:SASL_SSL")
            .start();
    trustingBroker =
        ClientTls.trusting(Path.of(server.tlsProperties().get("ssl.truststore.location")));
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @Test
  void writesAndReadsWithAClientCertificate() {
    assertRoundTrip(
        server.tlsBrokers(), trustingBroker.presenting(client.pem(), client.keyPem()), Map.of());
  }

  @Test
  void writesAndReadsWithSasl() {
    Map<String, String> login = new HashMap<>(server.saslProperties());
    login.remove("security.protocol");

    assertRoundTrip(server.saslBrokers(), trustingBroker, login);
  }

  @Test
  void missingClientCertificateIsATlsFailure() {
    var source = TestTopic.create(server, 1).settings().brokers(server.tlsBrokers());

    failureOf(KafkaErrors.TLS_FAILED, () -> new Run(source.tls(trustingBroker)));
  }

  private static void assertRoundTrip(String brokers, ClientTls tls, Map<String, String> login) {
    TestTopic topic = TestTopic.create(server, 1);
    try (DrivenSink<Row> sink =
        openSink(topic.sinkSettings().brokers(brokers).tls(tls).properties(login))) {
      assertThat(sink.deliver(List.of(Row.of("n", 1L)))).isEmpty();
    }

    assertThat(texts(deliverAll(topic.settings().brokers(brokers).tls(tls).properties(login))))
        .containsExactly("{\"n\":1}");
  }
}
