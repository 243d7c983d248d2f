package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.net.ClientTls;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenSink;
import dev.weir.testservers.PostgresServer;
import dev.weir.testservers.TestCertificate;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sink against a server that offers TLS, and asks for a client certificate. */
final class PostgresTlsIT {
  private static PostgresServer server;
  private static TestCertificate certificate;

  private final PostgresTable table = PostgresTable.on(server);

  @BeforeAll
  static void startServer(@TempDir Path keys) {
    certificate = TestCertificate.create(keys);
    server = PostgresServer.start();
    server.restartWithTls(certificate);
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "?sslmode=disable"})
  void rowsArriveOverTlsWithTheClientCertificate(String parameters) {
    table.execute(
        """
        CREATE FUNCTION client() RETURNS text LANGUAGE sql
          AS 'SELECT client_dn FROM pg_stat_ssl WHERE pid = pg_backend_pid()';
        CREATE TABLE t (id int, client text DEFAULT client())
        """);
    ClientTls tls =
        ClientTls.trusting(certificate.pem()).presenting(certificate.pem(), certificate.keyPem());

    try (DrivenSink<Row> sink =
        table.open(table.settings().url(server.url() + parameters).tls(tls), Row.class)) {
      assertThat(sink.deliver(List.of(Row.of("id", 1L)))).isEmpty();
    }

    assertThat(table.select("id, client")).containsExactly("1|/CN=localhost");
  }

  @Test
  void anUnknownAuthorityIsRefused() {
    assertUntrusted(table.settings().tls(ClientTls.DEFAULT));
  }

  @Test
  void aTrustedCertificateForAnotherNameIsRefused(@TempDir Path keys) {
    TestCertificate misnamed = TestCertificate.createForAnotherHost(keys);
    try (PostgresServer other = PostgresServer.start()) {
      other.restartWithTls(misnamed);

      assertUntrusted(table.settings().url(other.url()).tls(ClientTls.trusting(misnamed.pem())));
    }
  }

  @Test
  void sqliteRefusesTheSetting() {
    assertThatThrownBy(
            () -> table.settings().url("jdbc:sqlite:a.db").tls(ClientTls.DEFAULT).build())
        .hasMessageContainingAll("core.configuration.invalid", "tls", "only for PostgreSQL");
  }

  private void assertUntrusted(JdbcSettings.Builder settings) {
    assertThatThrownBy(() -> table.open(settings, Row.class))
        .hasMessageContainingAll(
            "auth.credentials.invalid", "certificate is not trusted", "set tls.ca_file");
  }
}
