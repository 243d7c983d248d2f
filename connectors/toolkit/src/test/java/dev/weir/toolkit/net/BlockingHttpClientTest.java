package dev.weir.toolkit.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.weir.api.Secret;
import dev.weir.api.net.ClientTls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.ServerSocket;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

final class BlockingHttpClientTest {
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
  private static final Duration LONG = Duration.ofMinutes(1);

  private final BlockingHttpClient client = new BlockingHttpClient(ClientTls.DEFAULT, LONG, 16);
  private final HttpServer server = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);

  BlockingHttpClientTest() throws IOException {
    server.start();
  }

  @AfterEach
  void stop() {
    client.close();
    server.stop(0);
  }

  @Test
  void returnsAnErrorReplyWithItsHeadersAndBody() {
    URI uri =
        serve(
            exchange -> {
              exchange.getResponseHeaders().set("Retry-After", "7");
              reply(exchange, 429, exchange.getRequestHeaders().getFirst("Authorization"));
            });

    HttpReply reply = client.send(HttpCall.get(uri).basicAuth("u", Secret.of("p")), LONG);

    assertThat(reply.text()).isEqualTo("Basic dTpw");
    assertThat(reply.failure().retryAfter()).isEqualTo(Duration.ofSeconds(7));
  }

  @Test
  void aPostGetsTheBodyOfA401() {
    URI uri = serve(exchange -> reply(exchange, 401, "who?"));

    assertThat(client.send(HttpCall.post(uri), LONG).text()).isEqualTo("who?");
    assertThat(client.send(HttpCall.post(uri).body("text/plain", new byte[1]), LONG).text())
        .isEqualTo("who?");
  }

  @Test
  void sendsAnyMethodAndTheHeadersOfBrowsers() {
    URI uri =
        serve(
            exchange ->
                reply(
                    exchange,
                    200,
                    exchange.getRequestMethod() + exchange.getRequestHeaders().get("Origin")));

    assertThat(client.send(new HttpCall("PATCH", uri).header("Origin", "a"), LONG).text())
        .isEqualTo("PATCH[a]");
  }

  @Test
  void aReplyMayHaveManyHeaders() {
    URI uri =
        serve(
            exchange -> {
              exchange.getResponseHeaders().put("Progress", Collections.nCopies(500, "1"));
              reply(exchange, 200, "done");
            });

    assertThat(client.send(HttpCall.get(uri), LONG).text()).isEqualTo("done");
  }

  @Test
  void manyWritersReuseTheirConnections() {
    URI uri = serve(exchange -> reply(exchange, 200, "" + exchange.getRemoteAddress().getPort()));
    Set<String> ports = ConcurrentHashMap.newKeySet();

    try (var writers = Executors.newFixedThreadPool(8)) {
      for (int i = 0; i < 80; i++) {
        writers.execute(() -> ports.add(client.send(HttpCall.post(uri), LONG).text()));
      }
    }

    assertThat(ports).hasSizeBetween(1, 8);
  }

  @Test
  void aConnectionThatTheServerHasClosedIsNotReused() throws Exception {
    URI uri = serve(exchange -> reply(exchange, 200, "first"));
    var _ = client.send(HttpCall.post(uri), LONG);
    server.stop(0);
    Thread.sleep(150);

    assertThatThrownBy(() -> client.send(HttpCall.post(uri), LONG))
        .hasMessageContaining("nothing accepts connections");
  }

  @Test
  void usesTheProxyOfTheJvm() {
    var _ = serve(exchange -> reply(exchange, 200, exchange.getRequestURI().getAuthority()));
    ProxySelector before = ProxySelector.getDefault();
    ProxySelector.setDefault(ProxySelector.of(server.getAddress()));
    try {
      assertThat(client.send(HttpCall.post(URI.create("http://127.0.0.1:1")), LONG).text())
          .isEqualTo("127.0.0.1:1");
    } finally {
      ProxySelector.setDefault(before);
    }
  }

  @Test
  void keepsOnlyTheStartOfALongReply() {
    URI uri =
        serve(
            exchange ->
                reply(exchange, 200, new String(exchange.getRequestBody().readAllBytes(), UTF_8)));

    HttpReply whole = client.send(HttpCall.post(uri).body("text/plain", new byte[16]), LONG);
    HttpReply cut =
        client.send(HttpCall.post(uri).body("text/plain", out -> out.write(new byte[17])), LONG);

    assertThat(whole.isTruncated()).isFalse();
    assertThat(cut.isTruncated()).isTrue();
    assertThat(cut.body()).hasSize(16);
  }

  @Test
  void aPostWhoseReplyIsLostIsNotRepeated() {
    AtomicInteger requests = new AtomicInteger();
    URI uri =
        serve(
            exchange -> {
              exchange.getRequestBody().readAllBytes();
              requests.incrementAndGet();
              throw new IOException("The server drops the connection");
            });

    assertThatThrownBy(() -> client.send(HttpCall.post(uri).body("text/plain", new byte[1]), LONG))
        .hasMessageContaining("transport.connection.failed");
    assertThat(requests).hasValue(1);
  }

  @Test
  void aBodyThatFailsHalfwayNeverLooksComplete() {
    CompletableFuture<Boolean> isComplete = new CompletableFuture<>();
    URI uri =
        serve(
            exchange -> {
              try {
                exchange.getRequestBody().readAllBytes();
                isComplete.complete(true);
              } finally {
                isComplete.complete(false);
              }
            });
    HttpCall.Body failing =
        out -> {
          out.write(new byte[1 << 20]);
          throw new IllegalStateException("bug");
        };

    assertThatThrownBy(() -> client.send(HttpCall.post(uri).body("text/plain", failing), LONG))
        .hasMessage("bug");
    assertThat(isComplete.join()).isFalse();
  }

  @Test
  void theDeadlineEndsAWriteThatTheServerDoesNotRead() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, LOOPBACK)) {
      HttpCall call =
          HttpCall.post(URI.create("http://127.0.0.1:" + silent.getLocalPort()))
              .body("text/plain", new byte[32 << 20]);

      assertThatThrownBy(() -> client.send(call, Duration.ofMillis(200)))
          .hasMessageContaining("no answer within 200 ms");
    }
  }

  @Test
  void aHeaderValueWithALineBreakIsRefusedWithoutBeingQuoted() {
    HttpCall call = HttpCall.get(URI.create("http://127.0.0.1"));

    assertThatThrownBy(() -> call.header("X-Key", "private\r\n X-Admin: 1"))
        .hasMessageContaining("core.configuration.invalid")
        .hasMessageNotContaining("private");
  }

  private URI serve(HttpHandler handler) {
    server.createContext("/", handler);
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
  }

  private static void reply(HttpExchange exchange, int status, String text) throws IOException {
    try (exchange) {
      byte[] body = text.getBytes(UTF_8);
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
