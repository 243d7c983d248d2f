package dev.weir.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.api.Secret;
import dev.weir.api.net.ClientTls;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.clickhouse.ClickHouseSettings.Shard;
import dev.weir.testkit.DrivenSink;
import dev.weir.testservers.TestCertificate;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What can go wrong between the sink and the server. */
final class TransportIT {
  private static final List<Row> ROWS = List.of(Row.of("s", "a"), Row.of("s", "b"));

  private static TestTable table;
  private static TestCertificate certificate;

  @AutoClose private FaultyProxy proxy;

  record Blob(byte[] s) {}

  @BeforeAll
  static void create(@TempDir Path directory) {
    table = TestTable.create("s String");
    certificate = TestCertificate.create(directory);
  }

  @ParameterizedTest
  @Tag("outage-is-not-bad-data")
  @CsvSource({
    "200, 209, '', transport.response.timeout",
    "200, , 'Code: 210. DB::NetException: private', transport.connection.failed",
    "200, , private, HTTP status 200",
    "204, , '', HTTP status 204",
    "400, , private, HTTP status 400",
    "401, , private, auth.credentials.invalid",
    "302, , '', protocol.request.unsupported",
    "307, , '', protocol.request.unsupported",
    "429, , private, transport.admission.queue_saturated",
    "503, , private, transport.connection.failed",
    "500, 319, private, transport.connection.failed",
    "500, 999, private, transport.connection.failed",
    "500, 3, private, transport.connection.failed",
    "500, 244, private, transport.connection.failed",
    "500, 286, private, transport.connection.failed",
    "500, 425, private, transport.connection.failed",
    "500, 499, private, transport.connection.failed",
    "500, 203, private, transport.admission.queue_saturated",
    "500, 473, private, transport.admission.queue_saturated",
    "500, 242, private, transport.admission.queue_saturated",
    "500, 241, '(total) memory limit exceeded', transport.admission.queue_saturated",
  })
  void onlyAnEmpty200WithNoExceptionIsADelivery(
      int status, String code, String body, String failure) throws IOException {
    proxy = FaultyProxy.plain();
    proxy.onInsert(
        exchange -> {
          exchange.getResponseHeaders().add("Location", proxy.url() + "/?query=INSERT");
          if (code != null) {
            exchange.getResponseHeaders().add("X-ClickHouse-Exception-Code", code);
          }
          FaultyProxy.answer(exchange, status, body.getBytes(UTF_8));
        });
    try (DrivenSink<Row> sink = TestTable.open(settings(), Row.class)) {
      assertThatThrownBy(() -> sink.deliver(ROWS))
          .hasMessageContaining(failure)
          .hasMessageNotContaining("private");
    }
    assertThat(proxy.inserts()).hasSize(1);
  }

  @ParameterizedTest
  @Tag("at-least-once")
  @ValueSource(strings = {"nothing", "chunked", "sized"})
  void aReplyThatBreaksOffIsNoDeliveryAndIsNotRetried(String headers) throws IOException {
    proxy = FaultyProxy.plain();
    proxy.onInsert(
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          if (!headers.equals("nothing")) {
            exchange.sendResponseHeaders(200, headers.equals("sized") ? 100 : 0);
            exchange.getResponseBody().flush();
          }
          throw new IOException("The proxy drops the connection");
        });
    try (DrivenSink<Row> sink = TestTable.open(settings(), Row.class)) {
      assertThatThrownBy(() -> sink.deliver(ROWS))
          .hasMessageContaining("transport.connection.failed");
    }
    assertThat(proxy.inserts()).hasSize(1);
  }

  @Test
  void aBodyTooLargeForAProxyIsSplit() throws IOException {
    proxy = FaultyProxy.plain();
    proxy.onInsert(exchange -> FaultyProxy.answer(exchange, 413, new byte[0]));
    try (DrivenSink<Row> sink = TestTable.open(settings(), Row.class)) {
      assertThat(sink.write(sink.seal(ROWS))).isInstanceOf(WriteResult.Split.class);
    }
  }

  @Test
  void aServerThatStopsReadingTimesOut() throws IOException {
    proxy = FaultyProxy.plain();
    proxy.onInsert(_ -> {});
    try (DrivenSink<Blob> sink =
        TestTable.open(settings().requestTimeout(Duration.ofSeconds(3)), Blob.class)) {
      assertThatThrownBy(() -> sink.deliver(moreThanASocketHolds()))
          .hasMessageContaining("transport.response.timeout");
    }
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void aStuckWriteEndsWhenInterruptedOrClosed(boolean interrupt, boolean whileSending)
      throws Exception {
    proxy = FaultyProxy.secure(certificate);
    proxy.onInsert(_ -> {});
    ClickHouseSettings.Builder settings =
        settings().caFile(certificate.pem()).requestTimeout(Duration.ofHours(1));
    try (DrivenSink<Blob> sink = TestTable.open(settings, Blob.class)) {
      Block block =
          sink.seal(whileSending ? moreThanASocketHolds() : List.of(new Blob(new byte[1])));
      FutureTask<WriteResult> write = new FutureTask<>(() -> sink.write(block));
      Thread writer = Thread.ofPlatform().start(write);
      await().until(() -> !proxy.inserts().isEmpty());
      if (interrupt) {
        writer.interrupt();
      } else {
        sink.close();
      }

      assertThatThrownBy(() -> write.get(1, TimeUnit.MINUTES))
          .hasMessageContaining("transport.connection.failed");
    }
  }

  @Test
  void httpsTrustsTheGivenAuthorityAndNoStranger() throws IOException {
    proxy = FaultyProxy.secure(certificate);

    assertThatThrownBy(() -> TestTable.open(settings(), Row.class))
        .hasMessageContainingAll("auth.credentials.invalid", "certificate is not trusted");
    assertThatThrownBy(() -> TestTable.open(settings().caFile(certificate.keyStore()), Row.class))
        .hasMessageContainingAll("core.configuration.invalid", "ca_file");
    try (DrivenSink<Row> sink =
        TestTable.open(
            settings().caFile(certificate.pem()).password(Secret.of("private")), Row.class)) {
      sink.deliver(ROWS);
    }
    assertThat(table.count()).isEqualTo(2);
    assertThat(proxy.inserts().toString()).doesNotContain("private");
  }

  @Test
  void tlsPresentsTheClientCertificate() throws IOException {
    TestTable own = TestTable.create("s String");
    proxy = FaultyProxy.mutual(certificate);
    ClickHouseSettings.Builder settings = own.settings().url(proxy.url());
    ClientTls trust = ClientTls.trusting(certificate.pem());

    assertThatThrownBy(() -> TestTable.open(settings.tls(trust), Row.class))
        .hasMessageContaining("transport.connection.failed");
    settings.tls(trust.presenting(certificate.pem(), certificate.keyPem()));
    try (DrivenSink<Row> sink = TestTable.open(settings, Row.class)) {
      sink.deliver(ROWS);
    }
    settings
        .caFile(certificate.pem())
        .tls(ClientTls.DEFAULT.presenting(certificate.pem(), certificate.keyPem()));
    try (DrivenSink<Row> sink = TestTable.open(settings, Row.class)) {
      sink.deliver(List.of(Row.of("s", "c")));
    }

    assertThat(own.count()).isEqualTo(3);
  }

  @Test
  void aTrustedCertificateForAnotherNameIsRefused(@TempDir Path keys) throws IOException {
    TestCertificate misnamed = TestCertificate.createForAnotherHost(keys);
    proxy = FaultyProxy.secure(misnamed);

    assertThatThrownBy(
            () -> TestTable.open(settings().tls(ClientTls.trusting(misnamed.pem())), Row.class))
        .hasMessageContainingAll("auth.credentials.invalid", "certificate is not trusted");
  }

  @Test
  void exceptionCodesHaveTheServersNames() {
    for (ExceptionCode code : ExceptionCode.values()) {
      assertThat(table.query("SELECT errorCodeToName(" + code.number + ")")).isEqualTo(code.name());
    }
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void aServerThatIsDownIsAnOutageThatNamesIt() throws IOException {
    proxy = FaultyProxy.plain();
    ClickHouseSettings.Builder settings = settings();
    proxy.close();

    assertThatThrownBy(() -> TestTable.open(settings, Row.class))
        .hasMessageContainingAll("transport.connection.failed", "server: 127.0.0.1:");
  }

  @Test
  void aShardThatIsDownShowsWithNothingToWrite() throws IOException {
    proxy = FaultyProxy.plain();
    ClickHouseSettings.Builder settings =
        table
            .settings()
            .url(null)
            .shard(Shard.of(table.server().url()))
            .shard(Shard.of(proxy.url()));

    try (DrivenSink<Row> sink = TestTable.open(settings, Row.class)) {
      proxy.close();
      assertThatThrownBy(sink::refresh).hasMessageContaining("transport.connection.failed");
    }
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void aServerTooOldForJsonAsTextBlamesNoRow() throws IOException {
    String words = "Code: 117. DB::Exception: Invalid version for Object structure serialization.";
    TestTable json = TestTable.create("j JSON(n UInt8)");
    proxy = FaultyProxy.plain();
    proxy.onInsert(exchange -> FaultyProxy.answer(exchange, 400, words.getBytes(UTF_8)));

    try (DrivenSink<Row> old = TestTable.open(json.settings().url(proxy.url()), Row.class);
        DrivenSink<Row> current = json.open(Row.class)) {
      assertThatThrownBy(() -> old.deliver(List.of(Row.of("j", Row.of("n", 1L)))))
          .hasMessageContainingAll("protocol.version.unsupported", "24.10");
      assertThat(current.deliver(List.of(Row.of("j", Row.of("a", words, "n", 300L)))))
          .containsOnlyKeys(0);
    }
  }

  @Test
  @Tag("no-silent-drop")
  void aServerWhoseViewsShareATokenIsRefusedIfTheTableHasViews() throws IOException {
    TestTable viewed = TestTable.create("s String");
    ClickHouseSettings.Builder settings = viewed.settings();
    proxy = FaultyProxy.plain();
    proxy.hideSetting(PinnedSettings.TOKEN_FOR_EACH_VIEW);
    TestTable.open(settings.url(proxy.url()), Row.class).close();

    viewed.query(
        "CREATE MATERIALIZED VIEW %s_view ENGINE = Memory AS SELECT s FROM $t"
            .formatted(viewed.name()));

    assertThatThrownBy(() -> TestTable.open(settings, Row.class))
        .hasMessageContainingAll("protocol.version.unsupported", "24.2");
  }

  private ClickHouseSettings.Builder settings() {
    return table.settings().url(proxy.url());
  }

  private static List<Blob> moreThanASocketHolds() {
    byte[] noise = new byte[1 << 20];
    new Random(1).nextBytes(noise);
    return Collections.nCopies(32, new Blob(noise));
  }
}
