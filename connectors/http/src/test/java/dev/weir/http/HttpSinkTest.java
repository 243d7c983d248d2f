package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Pipeline;
import dev.weir.api.Secret;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ClientTls;
import dev.weir.api.report.ExitReport;
import dev.weir.api.type.Row;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.http.Receiver.Call;
import dev.weir.http.Receiver.Verdict;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import dev.weir.testkit.DrivenSink;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testservers.Ports;
import dev.weir.testservers.TestCertificate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class HttpSinkTest {
  private static final List<Row> ROWS = List.of(Row.of("id", 1L), Row.of("id", 2L));

  @TempDir Path data;

  @AutoClose private Receiver receiver;

  @BeforeEach
  void listen() throws IOException {
    receiver = new Receiver(0, null).start();
  }

  @Test
  void sendsTheFormatAndTheHeadersThatAreSet() {
    deliver(settings().token(Secret.of("t")).headers(Map.of("X-Team", Secret.of("a"))));
    deliver(settings().user("u").password(Secret.of("p")).format(Json.arrayWriter()).gzip(true));

    Call lines = receiver.calls.get(0);
    Call array = receiver.calls.get(1);
    assertThat(lines.body()).isEqualTo("{\"id\":1}\n{\"id\":2}\n");
    assertThat(lines.headers())
        .containsEntry("Content-type", List.of("application/x-ndjson"))
        .containsEntry("Authorization", List.of("Bearer t"))
        .containsEntry("X-team", List.of("a"));
    assertThat(array.body()).isEqualToIgnoringWhitespace("[{\"id\":1},{\"id\":2}]");
    assertThat(array.headers())
        .containsEntry("Content-type", List.of("application/json"))
        .containsEntry("Authorization", List.of("Basic dTpw"));
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void waitsAsLongAsAskedAndResendsWithTheSameKey() {
    receiver.script =
        _ -> new Verdict(receiver.calls.size() == 1 ? 429 : 200, Map.of("Retry-After", "1"), "");

    ExitReport report = pipeline("{\"id\":1}").to(sink(settings()), Row.class).start().await();

    assertThat(report.counts().written()).isEqualTo(1);
    Call first = receiver.calls.get(0);
    Call second = receiver.calls.get(1);
    assertThat(second.key()).isNotBlank().isEqualTo(first.key());
    assertThat(second.body()).isEqualTo(first.body());
    assertThat(second.atNanos() - first.atNanos()).isGreaterThanOrEqualTo(1_000_000_000L);
  }

  @ParameterizedTest
  @Tag("outage-is-not-bad-data")
  @Tag("safe-output")
  @CsvSource({
    "301, protocol.request.unsupported",
    "302, protocol.request.unsupported",
    "303, protocol.request.unsupported",
    "307, protocol.request.unsupported",
    "207, protocol.body.invalid",
    "401, auth.credentials.invalid",
    "403, auth.permission.denied",
    "404, route.topic.not_found",
    "409, transport.connection.failed",
    "500, transport.connection.failed",
    "504, transport.response.timeout"
  })
  void anyOtherStatusIsNoDeliveryAndNoBadRow(int status, String code) {
    receiver.script = _ -> new Verdict(status, Map.of("Location", "/moved"), "private");

    assertThatThrownBy(() -> deliver(settings()))
        .isInstanceOfSatisfying(
            WeirException.class,
            e -> assertThat(e.render(true)).contains(code).doesNotContain("private"));
    assertThat(receiver.calls).extracting(Call::method).containsExactly("POST");
  }

  @Test
  @Tag("one-bad-row")
  void aBatchThatIsTooLargeIsSplitAndOnlyARowThatIsTooLargeIsBad() {
    receiver.script = call -> new Verdict(call.body().contains("2") ? 413 : 200);

    assertThat(deliver(settings())).containsOnlyKeys(1);
    assertThat(receiver.calls).extracting(Call::key).hasSize(3).doesNotHaveDuplicates();
  }

  @Test
  @Tag("no-silent-drop")
  void rowsThatAMultiStatusListsAreRejected() {
    String body = "{\"records\":[{\"errors\":[]}],\"errors\":[{\"a\":[{}],\"index\":1}]}";
    receiver.script = _ -> new Verdict(207, Map.of(), body);

    assertThat(deliver(settings())).containsOnlyKeys(1);
    assertThat(receiver.calls).hasSize(1);
  }

  @Test
  void aServerThatNeverAnswersTimesOut() {
    CompletableFuture<Verdict> verdict = new CompletableFuture<>();
    receiver.script = _ -> verdict.join();
    try {
      assertThatThrownBy(() -> deliver(settings().requestTimeout(Duration.ofMillis(100))))
          .hasMessageContaining("transport.response.timeout");
    } finally {
      verdict.complete(new Verdict(200));
    }
  }

  @Test
  void servesAsAnErrorDestination() {
    ExitReport report =
        pipeline("{\"id\":1}", "oops")
            .to(new ScriptedSink(), Row.class)
            .errorsTo(sink(settings()))
            .start()
            .await();

    Row stored = Json.parser(JsonSettings.WIDEST).apply(receiver.calls.getFirst().body());
    assertThat(ErrorRows.fromRow(stored).original().value()).asString(UTF_8).isEqualTo("oops");
    assertThat(report.counts().errors()).isEqualTo(1);
  }

  @Test
  void httpsTrustsTheGivenAuthorityAndNoStranger() throws IOException {
    TestCertificate certificate = TestCertificate.create(data);
    receiver.close();
    receiver = new Receiver(0, certificate.sslContext()).start();

    assertThatThrownBy(() -> deliver(settings())).hasMessageContaining("is not trusted");
    assertThat(deliver(settings().tls(ClientTls.trusting(certificate.pem())))).isEmpty();
    assertThat(receiver.calls).hasSize(1);
  }

  @Test
  void httpsRefusesATrustedCertificateOfAnotherHost() throws IOException {
    TestCertificate certificate = TestCertificate.createForAnotherHost(data);
    receiver.close();
    receiver = new Receiver(0, certificate.sslContext()).start();

    assertThatThrownBy(() -> deliver(settings().tls(ClientTls.trusting(certificate.pem()))))
        .hasMessageContaining("is not trusted");
    assertThat(receiver.calls).isEmpty();
  }

  @Test
  void aCheckSendsNothingButNoticesThatNobodyListens() {
    Pipeline<Row> pipeline = pipeline().to(sink(settings()), Row.class);

    assertThat(pipeline.check().failure()).isNull();
    receiver.close();

    assertThat(pipeline.check().failure()).hasMessageContaining("transport.connection.failed");
    assertThat(receiver.calls).isEmpty();
  }

  @Test
  void aServerThatDiesShowsWithNothingToWriteAndGetsNoRequest() {
    try (DrivenSink<Row> sink = new DrivenSink<>(sink(settings()), Row.class, data)) {
      sink.refresh();
      receiver.close();

      assertThatThrownBy(sink::refresh)
          .hasMessageContainingAll("transport.connection.failed", "nothing accepts connections");
    }
    assertThat(receiver.calls).isEmpty();
  }

  @Test
  void aServerThatOnlyTheProxyCanReachIsNotTakenForDead() {
    ProxySelector usual = ProxySelector.getDefault();
    ProxySelector.setDefault(
        ProxySelector.of(
            new InetSocketAddress(
                InetAddress.ofLiteral("127.0.0.1"), URI.create(receiver.url()).getPort())));
    try {
      assertThat(deliver(settings().url("http://127.0.0.1:" + Ports.free() + "/hook"))).isEmpty();
    } finally {
      ProxySelector.setDefault(usual);
    }
    assertThat(receiver.calls).hasSize(1);
  }

  @Test
  void aServerThatAnswers503IsNotCalledUnreachable() {
    receiver.script = _ -> new Verdict(503);

    assertThatThrownBy(() -> deliver(settings()))
        .isInstanceOfSatisfying(
            WeirException.class,
            e ->
                assertThat(e.render(false))
                    .contains("is not available", "answered with HTTP status 503")
                    .doesNotContain("reached", "address"));
  }

  @Test
  @Tag("safe-output")
  void aWrongSettingIsRefusedWithoutBeingQuoted() {
    for (HttpSinkSettings.Builder wrong :
        List.of(
            settings().url("http://a/private path"),
            settings().url("http://user:private@a/"),
            settings().token(Secret.of("private\r\nX-Admin: 1")),
            settings().headers(Map.of("Host", Secret.of("private"))),
            settings().rejectStatuses(List.of(429)))) {
      assertThatThrownBy(() -> deliver(wrong))
          .hasMessageContaining("core.configuration.invalid")
          .hasMessageNotContaining("private")
          .hasNoCause();
    }
    assertThat(settings().build() + sink(settings()).description()).doesNotContain("private");
  }

  @Test
  void anAddressLikeATemplateIsRefusedButEscapedBytesAreNot() {
    for (String path : List.of("/{{type}}", "/%Y-%m-%d")) {
      assertThatThrownBy(() -> settings().url(receiver.url() + path).build())
          .hasMessageContainingAll("setting: url", "with when");
    }
    assertThat(deliver(settings().url(receiver.url() + "/%d0%b0%20"))).isEmpty();
  }

  @Test
  void aHeaderLikeATemplateIsRefusedButJsonIsNot() {
    assertThatThrownBy(() -> deliver(settings().headers(Map.of("X-Id", Secret.of("{{ id }}")))))
        .hasMessageContainingAll("setting: headers", "like a template");
    assertThat(receiver.calls).isEmpty();

    assertThat(deliver(settings().headers(Map.of("X-Id", Secret.of("{\"a\":{\"b\":\"%Y\"}}")))))
        .isEmpty();
  }

  private HttpSinkSettings.Builder settings() {
    return HttpSinkSettings.builder().url(receiver.url());
  }

  private static HttpSink sink(HttpSinkSettings.Builder settings) {
    return new HttpSink(settings.build(), Json.linesWriter());
  }

  private Map<Integer, WeirException> deliver(HttpSinkSettings.Builder settings) {
    try (DrivenSink<Row> sink = new DrivenSink<>(sink(settings), Row.class, data)) {
      return sink.deliver(ROWS);
    }
  }

  private Pipeline<Row> pipeline(String... payloads) {
    MemorySource source = new MemorySource(1);
    for (String payload : payloads) {
      source.add(0, null, payload.getBytes(UTF_8), List.of());
    }
    return Pipeline.named("out").from(source.end(), Json.lines(Row.class)).dataDirectory(data);
  }
}
