package dev.weir.toolkit.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.toolkit.net.BlockingHttpServer.Handler;
import dev.weir.toolkit.net.BlockingHttpServer.Limits;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class BlockingHttpServerTest {
  private static final Duration LONG = Duration.ofMinutes(1);
  private static final Duration SHORT = Duration.ofMillis(200);
  private static final Limits USUAL = new Limits(10, true, 1_024, LONG, LONG);
  private static final String LAST = "GET /last HTTP/1.1\r\nConnection: close\r\n\r\n";

  private static final Handler ECHO =
      exchange -> {
        String body =
            exchange.path().equals("/unread")
                ? ""
                : new String(exchange.body().readAllBytes(), UTF_8);
        String text = "<" + exchange.path() + "|" + exchange.rawQuery() + "|" + body + ">";
        exchange.reply(200, "text/plain", text.getBytes(UTF_8));
      };

  @AutoClose private BlockingHttpServer server;

  @Test
  void oneConnectionCarriesRequestsOfEveryKind() throws IOException {
    serve(USUAL, ECHO);

    String replies =
        exchange(
            "POST /a%20b+c?x={1}% HTTP/1.1\r\nContent-Length: 3\r\n\r\none"
                + "POST /unread HTTP/1.1\r\nContent-Length: 3\r\n\r\ntwo"
                + "POST /c HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nth\r\n3\r\nree\r\n0\r\n\r\n"
                + "HEAD /head HTTP/1.1\r\n\r\n"
                + LAST);

    assertThat(replies)
        .containsSubsequence("</a b+c|x={1}%|one>", "</unread||>", "</c||three>", "</last||>")
        .contains("Content-Length: 9", "Date: ")
        .doesNotContain("/head");
  }

  @ParameterizedTest
  @CsvSource({
    "nonsense, 400",
    "GET /%zz HTTP/1.1, 400",
    "GET / HTTP/1.1~Name : value, 400",
    "POST / HTTP/1.1~Content-Length: -1, 400",
    "POST / HTTP/1.1~Content-Length: 1~Content-Length: 2, 400",
    "POST / HTTP/1.1~Content-Length: 0~Transfer-Encoding: chunked, 400",
    "POST / HTTP/1.1~Content-Length: +0, 400",
    "GET //a/b HTTP/1.1, 400",
    "GET / HTTP/1.1~A: LONG~B: LONG, 431",
    "GET / HTTP/2.0, 505"
  })
  void aMalformedRequestIsRefusedAndEndsItsConnection(String head, int status) throws IOException {
    serve(USUAL, ECHO);

    assertThat(
            exchange(
                head.replace("~", "\r\n").replace("LONG", "x".repeat(600)) + "\r\n\r\n" + LAST))
        .startsWith("HTTP/1.1 " + status)
        .doesNotContain("/last");
  }

  @Test
  void headersWithinTheLimitMayBeLongOrMany() throws IOException {
    serve(new Limits(10, true, 64 << 10, LONG, LONG), ECHO);
    String headers = "Cookie: " + "x".repeat(30_000) + "\r\n" + "A: b\r\n".repeat(150);

    assertThat(exchange("GET / HTTP/1.1\r\n" + headers + "\r\n" + LAST)).startsWith("HTTP/1.1 200");
  }

  @Test
  void endlessTrailersFailTheRead() throws IOException {
    serve(
        USUAL,
        exchange -> {
          assertThatThrownBy(exchange.body()::readAllBytes).hasMessageContaining("too long");
          exchange.reply(400, "text/plain", new byte[0]);
        });

    assertThat(
            exchange(
                "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n"
                    + ("A: " + "x".repeat(1_000) + "\r\n").repeat(50)))
        .startsWith("HTTP/1.1 400");
  }

  @Test
  void aClientIsAskedForItsBodyOnlyIfTheHandlerReadsIt() throws IOException {
    serve(USUAL, ECHO);
    String headers = " HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 1\r\n\r\n";

    assertThat(exchange("POST /unread" + headers)).startsWith("HTTP/1.1 200");
    try (Socket socket = send("POST /" + headers)) {
      assertThat(socket.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 100");
      socket.getOutputStream().write(("x" + LAST).getBytes(UTF_8));
      assertThat(socket.getInputStream().readAllBytes()).asString(UTF_8).contains("</||x>");
    }
  }

  @Test
  void aHandlerThatFailsGivesA500() throws IOException {
    serve(
        USUAL,
        _ -> {
          throw new IllegalStateException("private");
        });

    assertThat(exchange(LAST)).startsWith("HTTP/1.1 500").doesNotContain("private");
  }

  @Test
  void aClientThatStallsInItsHeadersIsDisconnected() throws IOException {
    serve(new Limits(10, true, 1_024, SHORT, LONG), ECHO);

    assertThat(exchange("GET / HTTP/1.1\r\nA: ")).isEmpty();
  }

  @Test
  void aClientThatStallsInItsBodyCanStillGetAReply() throws IOException {
    serve(
        new Limits(10, true, 1_024, LONG, SHORT),
        exchange -> {
          assertThatThrownBy(exchange.body()::readAllBytes)
              .isInstanceOf(SocketTimeoutException.class);
          exchange.reply(504, "text/plain", new byte[0]);
        });

    assertThat(exchange("POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\nx"))
        .startsWith("HTTP/1.1 504");
  }

  @Test
  void aClientThatDoesNotReadItsReplyIsDisconnected() throws IOException {
    CompletableFuture<IOException> failure = new CompletableFuture<>();
    serve(
        new Limits(10, true, 1_024, Duration.ofSeconds(1), LONG),
        exchange -> {
          try {
            exchange.reply(200, "text/plain", new byte[32 << 20]);
          } catch (IOException e) {
            failure.complete(e);
          }
        });

    try (Socket _ = send(LAST)) {
      assertThat(failure).succeedsWithin(LONG);
    }
  }

  @Test
  void aConnectionPastTheLimitCanWaitForItsTurn() throws IOException {
    serve(new Limits(1, false, 1_024, LONG, LONG), ECHO);

    try (Socket first = send("");
        Socket second = send(LAST)) {
      second.setSoTimeout(200);
      assertThatThrownBy(second.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);
      first.shutdownOutput();
      second.setSoTimeout(0);

      assertThat(second.getInputStream().readAllBytes()).asString(UTF_8).contains("</last||>");
    }
  }

  @Test
  void closingEndsIdleConnectionsAndLetsARequestFinish() throws IOException {
    CompletableFuture<Void> entered = new CompletableFuture<>();
    CompletableFuture<Void> mayReply = new CompletableFuture<>();
    serve(
        USUAL,
        exchange -> {
          entered.complete(null);
          mayReply.join();
          ECHO.handle(exchange);
        });

    try (Socket idle = send("");
        Socket busy = send("GET /busy HTTP/1.1\r\n\r\n")) {
      entered.join();
      Thread.startVirtualThread(server::close);
      assertThat(idle.getInputStream().read()).isEqualTo(-1);
      mayReply.complete(null);

      assertThat(busy.getInputStream().readAllBytes()).asString(UTF_8).contains("</busy||>");
    }
  }

  private void serve(Limits limits, Handler handler) throws IOException {
    InetSocketAddress address = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
    server = new BlockingHttpServer(address, null, limits);
    server.serve(handler);
  }

  /** Everything that the server sends before it closes the connection. */
  private String exchange(String requests) throws IOException {
    try (Socket socket = send(requests)) {
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private Socket send(String text) throws IOException {
    Socket socket = new Socket(server.address().getAddress(), server.address().getPort());
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }
}
