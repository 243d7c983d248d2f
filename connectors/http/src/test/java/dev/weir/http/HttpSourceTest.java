package dev.weir.http;

import static dev.weir.http.Client.send;
import static dev.weir.http.Client.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.ErrorFiles;
import dev.weir.Pipeline;
import dev.weir.RunningPipeline;
import dev.weir.api.Secret;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.net.ClientTls;
import dev.weir.api.net.ServerTls;
import dev.weir.api.report.Status;
import dev.weir.api.sink.Batching;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.type.Row;
import dev.weir.http.Client.Reply;
import dev.weir.json.Json;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testkit.SinkScript;
import dev.weir.testservers.TestCertificate;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class HttpSourceTest {
  private static final String ONE = "{\"id\":1}";

  @TempDir Path data;

  private final Client client = new Client();
  private final CompletableFuture<Void> sinkMayAnswer = new CompletableFuture<>();
  private final AtomicInteger writesBegun = new AtomicInteger();

  /** No answer could come in time if it waited for this linger. */
  private final ScriptedSink sink =
      new ScriptedSink().batching(new Batching(10_000, 1 << 20, Duration.ofHours(1)));

  private RunningPipeline running;

  @AfterEach
  void stop() {
    sinkMayAnswer.complete(null);
    if (running != null) {
      running.close();
    }
  }

  @Test
  @Tag("at-least-once")
  void answersOnlyOnceTheRecordsAreDurable() {
    holdWrites();
    start(client.settings());

    CompletableFuture<Reply> reply = client.postLater(ONE);
    soon().until(() -> writesBegun.get() == 1);
    assertThat(client.post("").status()).isEqualTo(200);
    assertThat(reply).isNotDone();
    sinkMayAnswer.complete(null);

    assertThat(reply.join().text()).isEqualTo("{\"received\":1,\"failed\":0,\"errors\":[]}\n");
    assertThat(sink.column("id")).containsExactly(1L);
  }

  @Test
  void requestsThatComeDuringAWriteShareTheNext() {
    holdWrites();
    start(client.settings());

    List<CompletableFuture<Reply>> replies =
        IntStream.range(0, 20).mapToObj(_ -> client.postLater(ONE)).toList();
    soon().until(() -> running.counts().read() == 20);
    sinkMayAnswer.complete(null);

    assertThat(replies).allMatch(reply -> reply.join().status() == 200);
    assertThat(writesBegun).hasValue(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"id\":1}\n{\"id\":2}\n",
        "[{\"id\":1},\n{\"id\":2}]",
        "{\n \"id\": 1\n}\n{\n \"id\": 2\n}"
      })
  void takesEachShapeOfJson(String body) {
    start(client.settings());

    assertThat(send(client.request(body).header("Content-Type", "application/json")).status())
        .isEqualTo(200);
    assertThat(client.post("[]").json().get("received")).isEqualTo(0L);
    assertThat(sink.column("id")).containsExactly(1L, 2L);
  }

  @Test
  void aJsonDocumentMayBreakItsLinesAnywhere() {
    start(client.settings());

    send(
        client
            .request("{\"a\":{\"b\":\"}\\\"}\"}\n,\"id\":1}")
            .header("Content-Type", "application/json; charset=utf-8"));

    assertThat(sink.column("id")).containsExactly(1L);
  }

  @Test
  void oneObjectIsToldFromLinesWhateverItsTypeAndTheSpaceAroundIt() {
    start(client.settings());

    Reply document = client.post("\n {\"id\": 1, \"text\": \"}\\\"\",\n\"inner\": {}}\r\n");
    Reply lines =
        send(client.request("{\"id\":2\n{\"id\":3}").header("Content-Type", "application/json"));

    assertThat(document.errors("index")).isEmpty();
    assertThat(lines.errors("index")).containsExactly(0L);
    assertThat(sink.column("id")).containsExactly(1L, 3L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCallerThatSendsAllBeforeItReadsStillGetsItsRefusal(boolean chunked) throws IOException {
    start(client.settings().maxBodySize(1 << 20));
    // More than the sockets' buffers hold.
    byte[] body = new byte[32 << 20];
    String length =
        chunked
            ? "Transfer-Encoding: chunked\r\n\r\n%x\r\n".formatted(body.length)
            : "Content-Length: %d\r\n\r\n".formatted(body.length);

    try (Socket socket = new Socket(InetAddress.ofLiteral("127.0.0.1"), client.port)) {
      OutputStream out = socket.getOutputStream();
      out.write(
          ("POST / HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer " + Client.TOKEN + "\r\n" + length)
              .getBytes(UTF_8));
      out.write(body);

      assertThat(socket.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 413");
    }
    assertThat(client.post(ONE).status()).isEqualTo(200);
  }

  @Test
  @Tag("safe-output")
  void badRecordsAreStoredBeforeTheAnswerWithOnlyTheChosenHeaders() {
    // The details of so many errors do not fit this memory, but their count must be right.
    running =
        Client.start(pipeline(client.settings().headers(List.of("X-Tenant"))).memory(1 << 20));

    Reply reply = send(client.request("private\n".repeat(1_500)).header("X-Tenant", "acme"));

    assertThat(reply.status()).isEqualTo(200);
    assertThat(reply.json().get("failed")).isEqualTo(1_500L);
    assertThat(reply.text()).doesNotContain("private");
    try (var stored = ErrorFiles.of(data, "in").read()) {
      assertThat(stored)
          .hasSize(1_500)
          .allSatisfy(
              error -> assertThat(error.headers()).extracting("name").containsExactly("x-tenant"));
    }
    assertThat(client.post(ONE).status()).isEqualTo(200);
  }

  @Test
  void refusesWhatItDoesNotServe() {
    start(client.settings().path("/"));
    URI elsewhere = URI.create("http://" + client.address() + "/other");

    Reply anonymous = send(client.anonymous(ONE.getBytes(UTF_8)).uri(elsewhere));
    assertThat(anonymous.status()).isEqualTo(401);
    assertThat(anonymous.json().get("code")).isEqualTo("auth.credentials.invalid");
    assertThat(anonymous.headers().firstValue("WWW-Authenticate")).hasValue("Bearer");
    assertThat(statusWith("Authorization", "Bearer open")).isEqualTo(401);
    assertThat(statusWith("Content-Type", "text/csv")).isEqualTo(415);
    assertThat(statusWith("Content-Encoding", "br")).isEqualTo(415);
    assertThat(statusWith("Content-Encoding", "gzip")).isEqualTo(400);
    assertThat(statusWith("X-Long", "x".repeat(20_000))).isEqualTo(431);
    assertThat(send(client.request(ONE).uri(elsewhere)).status()).isEqualTo(404);
    assertThat(send(client.request(ONE).GET()).status()).isEqualTo(405);
    assertThat(sink.rows()).isEmpty();
  }

  @Test
  void aTokenIsRequiredUnlessItIsTurnedOff() {
    HttpSourceSettings.Builder open = HttpSourceSettings.builder().listen(client.address());
    assertThatThrownBy(open::build).hasMessageContainingAll("configuration.missing", "token");

    start(open.requireToken(false));

    assertThat(send(client.anonymous(ONE.getBytes(UTF_8))).status()).isEqualTo(200);
    assertThat(statusWith("Origin", "https://example.org")).isEqualTo(403);
  }

  @Test
  void followsARotatedToken() {
    AtomicReference<String> token = new AtomicReference<>("old");
    start(client.settings().token(Secret.from(token::get)));
    assertThat(client.post(ONE).status()).isEqualTo(401);

    token.set(Client.TOKEN);

    soon().until(() -> client.post(ONE).status() == 200);
  }

  @Test
  @Tag("bounded-memory")
  void aRequestOverALimitIsRefusedWhole() throws IOException {
    start(client.settings().maxBodySize(1_000).maxRecords(3));
    byte[] large = (ONE + " ".repeat(50_000)).getBytes(UTF_8);
    var chunked = HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(large));

    assertThat(
            List.of(
                send(client.request(large)),
                send(client.request(large).POST(chunked)),
                send(client.request(gzip(large)).header("Content-Encoding", "gzip")),
                client.post((ONE + "\n").repeat(4))))
        .allMatch(reply -> reply.status() == 413)
        .allMatch(reply -> reply.text().contains("protocol.request.too_large"));
    assertThat(sink.rows()).isEmpty();

    send(client.request(gzip(ONE.getBytes(UTF_8))).header("Content-Encoding", "gzip"));
    assertThat(sink.column("id")).containsExactly(1L);
  }

  @ParameterizedTest
  @Tag("bounded-memory")
  @ValueSource(booleans = {true, false})
  void whenFullItAsksCallersToComeBack(boolean ofRequests) {
    holdWrites();
    running =
        Client.start(
            pipeline(client.settings().maxRequests(ofRequests ? 1 : 10))
                .memory(ofRequests ? 1 << 20 : 1 << 10));
    CompletableFuture<Reply> first = client.postLater(ONE + " ".repeat(1_000));
    soon().until(() -> writesBegun.get() == 1);

    Reply refused = client.post("{\"id\":2}");
    sinkMayAnswer.complete(null);

    assertThat(refused.status()).isEqualTo(429);
    assertThat(refused.headers().firstValue("Retry-After")).hasValue("1");
    assertThat(first.join().status()).isEqualTo(200);
    soon().until(() -> client.post("{\"id\":3}").status() == 200);
    assertThat(sink.column("id")).containsExactly(1L, 3L);
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void whileRecoveringItTurnsCallersAway() {
    sink.always(SinkScript.UNREACHABLE);
    start(client.settings());
    CompletableFuture<Reply> first = client.postLater(ONE);
    soon().until(() -> running.status() == Status.RECOVERING);

    Reply refused = client.post("{\"id\":2}");
    sink.always(SinkScript.ACCEPT);

    assertThat(refused.status()).isEqualTo(503);
    assertThat(refused.headers().firstValue("Retry-After")).isPresent();
    assertThat(first.join().status()).isEqualTo(200);
    soon().until(() -> client.post("{\"id\":3}").status() == 200);
    assertThat(sink.column("id")).containsExactly(1L, 3L);
    assertThat(running.counts().errors()).isZero();
  }

  @Test
  void aRequestHasADeadlineAlsoWhileItsBodyComes() throws IOException {
    holdWrites();
    start(client.settings().timeout(Duration.ofMillis(200)));

    assertThat(client.post(ONE).status()).isEqualTo(504);
    try (Socket socket = halfARequest()) {
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .contains("HTTP/1.1 504", "nothing was written");
    }
  }

  @Test
  void noRecordOfABodyThatIsCutShortIsTaken() throws IOException {
    start(client.settings().maxRequests(1));

    try (Socket socket = halfARequest()) {
      socket.shutdownOutput();
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8)).contains(" 400 ");
    }

    soon().until(() -> client.post("{\"id\":2}").status() == 200);
    assertThat(sink.column("id")).containsExactly(2L);
  }

  @Test
  @Tag("at-least-once")
  void aStopAnswersWhatItHasTakenAndRefusesMore() {
    holdWrites();
    start(client.settings());
    CompletableFuture<Reply> first = client.postLater(ONE);
    soon().until(() -> writesBegun.get() == 1);

    running.stop();
    soon().until(() -> running.status() == Status.DRAINING);
    assertThat(client.post(ONE).status()).isEqualTo(503);
    sinkMayAnswer.complete(null);

    assertThat(first.join().status()).isEqualTo(200);
    assertThat(running.await().exitCode()).isZero();
  }

  @Test
  @Tag("at-least-once")
  void aSinksFatalFailureIsNotPassedOffAsTheCallers() {
    sink.always(
        _ -> {
          throw Errors.PERMISSION_DENIED.because("private");
        });
    start(client.settings());

    Reply reply = client.post(ONE);

    assertThat(reply.status()).isEqualTo(503);
    assertThat(reply.text()).doesNotContain("private");
    assertThat(running.await().status()).isEqualTo(Status.FAILED);
  }

  @Test
  @Tag("at-least-once")
  void aDuplicateIsAnsweredOnlyOnceTheFirstIsDurable() {
    holdWrites();
    running =
        Client.start(
            Pipeline.named("in")
                .from(new HttpSource(client.settings().build()), Json.lines(Row.class))
                .chain((rows, _) -> rows.dedupe(row -> row.get("id"), 10, ErrorPolicy.TO_ERROR))
                .to(sink, Row.class)
                .dataDirectory(data));
    CompletableFuture<Reply> first = client.postLater(ONE);
    soon().until(() -> writesBegun.get() == 1);
    CompletableFuture<Reply> copy = client.postLater(ONE);
    soon().until(() -> running.counts().read() == 2);

    assertThat(running.counts().filtered()).isZero();
    assertThat(copy).isNotDone();
    sinkMayAnswer.complete(null);

    assertThat(List.of(first.join().status(), copy.join().status())).containsOnly(200);
    assertThat(sink.rows()).hasSize(1);
  }

  @Test
  void aPortThatIsTakenStopsARunButNotACheck() {
    start(client.settings());
    Pipeline<Row> second = pipeline(client.settings()).dataDirectory(data.resolve("second"));

    assertThat(second.check().failure()).isNull();
    assertThat(second.start().await().failure()).hasMessageContainingAll("invalid", "listen");
  }

  @Test
  void servesTlsToClientsWithATrustedCertificate() throws Exception {
    TestCertificate certificate = TestCertificate.create(data);
    Path key = certificate.keyPem();
    start(client.settings().tls(new ServerTls(certificate.pem(), key, certificate.pem())));
    ClientTls trusting = ClientTls.trusting(certificate.pem());

    assertThat(statusOver(trusting.presenting(certificate.pem(), key))).isEqualTo(200);
    assertThatThrownBy(() -> statusOver(trusting)).isInstanceOf(IOException.class);
    assertThat(sink.rows()).hasSize(1);
  }

  private int statusOver(ClientTls tls) throws Exception {
    try (HttpClient secure = HttpClient.newBuilder().sslContext(tls.sslContext()).build()) {
      HttpRequest request =
          client.request(ONE).uri(URI.create("https://" + client.address())).build();
      return secure.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
    }
  }

  private Socket halfARequest() throws IOException {
    Socket socket = new Socket(InetAddress.ofLiteral("127.0.0.1"), client.port);
    String head = "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 99\r\nAuthorization: Bearer ";
    socket.getOutputStream().write((head + Client.TOKEN + "\r\n\r\n" + ONE + "\n").getBytes(UTF_8));
    return socket;
  }

  private int statusWith(String header, String value) {
    return send(client.request(ONE).setHeader(header, value)).status();
  }

  private void holdWrites() {
    sink.always(
        call -> {
          writesBegun.incrementAndGet();
          sinkMayAnswer.join();
          return SinkScript.ACCEPT.answer(call);
        });
  }

  private void start(HttpSourceSettings.Builder settings) {
    running = Client.start(pipeline(settings));
  }

  private Pipeline<Row> pipeline(HttpSourceSettings.Builder settings) {
    return Pipeline.named("in")
        .from(new HttpSource(settings.build()), Json.lines(Row.class))
        .to(sink, Row.class)
        .checkpoint(CheckpointSettings.DEFAULT.withInterval(Duration.ofHours(1)))
        .dataDirectory(data);
  }

  private static byte[] gzip(byte[] plain) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(plain);
    }
    return bytes.toByteArray();
  }
}
