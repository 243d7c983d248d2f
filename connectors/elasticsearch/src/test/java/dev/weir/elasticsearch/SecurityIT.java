package dev.weir.elasticsearch;

import static dev.weir.elasticsearch.OnServer.deliver;
import static dev.weir.elasticsearch.OnServer.drive;
import static dev.weir.elasticsearch.OnServer.failureOf;
import static dev.weir.elasticsearch.OnServer.sink;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Secret;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ClientTls;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenSink;
import dev.weir.testservers.SearchServer;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Against Elasticsearch's own security module. */
final class SecurityIT {
  private static final Row ROW = Row.of("n", 1L);

  private static SearchServer server;

  private final OnServer on = new OnServer(server);

  @BeforeAll
  static void start() {
    server = SearchServer.startSecured();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  @Tag("safe-output")
  void aPasswordIsReadAnewAndNeverShown() {
    AtomicReference<String> password = new AtomicReference<>(SearchServer.PASSWORD);
    try (DrivenSink<Row> sink =
        drive(trusting().user(SearchServer.USER).password(Secret.from(password::get)))) {
      password.set("outdated");
      WeirException refusal = failureOf(() -> sink.deliver(List.of(ROW)));
      password.set(SearchServer.PASSWORD);

      assertThat(refusal.descriptor()).isEqualTo(Errors.CREDENTIALS_INVALID);
      assertThat(refusal.render(true)).doesNotContain("outdated");
      assertThat(sink.deliver(List.of(ROW))).isEmpty();
    }
    assertThat(on.documents()).containsExactly(ROW);
  }

  @Test
  void anApiKeyThatMayOnlyWriteIsEnoughForItsIndexAlone() {
    String request =
        """
        {'name': 'writer', 'role_descriptors': {'writer': {'indices': [
          {'names': ['%s'], 'privileges': ['create_doc', 'auto_configure']}]}}}"""
            .formatted(on.index());
    Secret key =
        Secret.of(on.call("POST", "/_security/api_key", request).get("encoded").asString());

    assertThat(deliver(trusting().apiKey(key), ROW)).isEmpty();
    assertThat(failureOf(() -> deliver(trusting().apiKey(key).index("other"), ROW)).descriptor())
        .isEqualTo(Errors.PERMISSION_DENIED);
    assertThat(on.documents()).containsExactly(ROW);
  }

  @Test
  void wrongCredentialsAndAnUntrustedServerAreRefusedAtStart() {
    var untrusting =
        on.settings().user(SearchServer.USER).password(Secret.of(SearchServer.PASSWORD));

    assertThat(List.of(untrusting, trusting(), trusting().apiKey(Secret.of("bm86a2V5"))))
        .map(settings -> failureOf(() -> drive(settings).close()).descriptor())
        .containsOnly(Errors.CREDENTIALS_INVALID);
  }

  private ElasticsearchSettings.Builder trusting() {
    return on.settings().tls(ClientTls.trusting(server.certificate()));
  }
}
