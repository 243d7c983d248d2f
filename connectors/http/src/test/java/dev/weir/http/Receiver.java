package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.SSLContext;

/** A webhook on the JDK's server, which answers as a test tells it to. */
final class Receiver implements AutoCloseable {
  final List<Call> calls = new CopyOnWriteArrayList<>();
  volatile Function<Call, Verdict> script = _ -> new Verdict(204);

  private final HttpServer server;

  record Call(String method, Headers headers, String body, long atNanos) {
    String key() {
      return headers.getFirst("Idempotency-Key");
    }
  }

  record Verdict(int status, Map<String, String> headers, String body) {
    Verdict(int status) {
      this(status, Map.of(), "");
    }
  }

  /** A null context serves plain HTTP. */
  Receiver(int port, SSLContext tls) throws IOException {
    InetSocketAddress address = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port);
    server = tls == null ? HttpServer.create(address, 0) : HttpsServer.create(address, 0);
    if (server instanceof HttpsServer secure) {
      secure.setHttpsConfigurator(new HttpsConfigurator(tls));
    }
    server.createContext("/", this::handle);
  }

  /** Takes a port and a folder, in which it keeps each body under its key, before it answers. */
  public static void main(String[] arguments) throws IOException {
    Receiver receiver = new Receiver(Integer.parseInt(arguments[0]), null);
    receiver.script =
        call -> {
          try {
            Files.writeString(Path.of(arguments[1], call.key()), call.body());
            receiver.calls.clear();
            return new Verdict(204);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    receiver.start();
  }

  Receiver start() {
    server.start();
    return this;
  }

  String url() {
    String scheme = server instanceof HttpsServer ? "https" : "http";
    return scheme + "://127.0.0.1:" + server.getAddress().getPort() + "/hook/private";
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Headers headers = exchange.getRequestHeaders();
      InputStream in = exchange.getRequestBody();
      byte[] body =
          (headers.containsKey("Content-Encoding") ? new GZIPInputStream(in) : in).readAllBytes();
      Call call =
          new Call(
              exchange.getRequestMethod(), headers, new String(body, UTF_8), System.nanoTime());
      calls.add(call);
      Verdict verdict = script.apply(call);
      verdict.headers().forEach(exchange.getResponseHeaders()::set);
      byte[] reply = verdict.body().getBytes(UTF_8);
      exchange.sendResponseHeaders(verdict.status(), reply.length == 0 ? -1 : reply.length);
      if (reply.length > 0) {
        exchange.getResponseBody().write(reply);
      }
    }
  }
}
