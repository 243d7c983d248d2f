package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Ports of 127.0.0.1 that refuse a client, or say back all that it has said. */
final class FaultyServers implements AutoCloseable {
  private static final InetAddress HOST = InetAddress.ofLiteral("127.0.0.1");

  /** Bound, so that nobody else can take the port, and not listening. */
  private final Socket closed = new Socket();

  private final ServerSocket echo = new ServerSocket(0, 0, HOST);
  private final List<HttpServer> webServers = new ArrayList<>();
  private final Map<String, String> addresses = new HashMap<>();
  private final Set<String> requests = ConcurrentHashMap.newKeySet();

  FaultyServers() throws IOException {
    closed.bind(new InetSocketAddress(HOST, 0));
    name("CLOSED", closed.getLocalPort());
    name("MIRROR", echo.getLocalPort());
    Thread.startVirtualThread(this::acceptEchoes);
    for (int status : List.of(207, 302, 401, 422, 500)) {
      HttpServer server = HttpServer.create(new InetSocketAddress(HOST, 0), 0);
      server.createContext("/", exchange -> quote(exchange, status));
      server.start();
      webServers.add(server);
      name("ECHO_" + status, server.getAddress().getPort());
    }
  }

  /**
   * By name: {@code CLOSED} refuses connections, {@code MIRROR} sends each byte back, and {@code
   * ECHO_401} and the like answer with that HTTP status and quote the request.
   */
  Map<String, String> addresses() {
    return addresses;
  }

  /** What the HTTP servers have quoted. */
  Set<String> requests() {
    return requests;
  }

  @Override
  public void close() throws IOException {
    webServers.forEach(server -> server.stop(0));
    echo.close();
    closed.close();
  }

  private void name(String name, int port) {
    addresses.put(name, HOST.getHostAddress() + ":" + port);
  }

  private void acceptEchoes() {
    try {
      while (true) {
        Socket client = echo.accept();
        Thread.startVirtualThread(() -> mirror(client));
      }
    } catch (IOException _) {
      // Closed.
    }
  }

  private static void mirror(Socket client) {
    try (client) {
      client.getInputStream().transferTo(client.getOutputStream());
    } catch (IOException _) {
      // The client has heard enough.
    }
  }

  private void quote(HttpExchange exchange, int status) throws IOException {
    try (exchange) {
      String credentials = exchange.getRequestHeaders().getFirst("Authorization");
      if (credentials != null && credentials.startsWith("Basic ")) {
        credentials = new String(Base64.getDecoder().decode(credentials.substring(6)), UTF_8);
      }
      String request =
          "%s %s %s %s"
              .formatted(
                  exchange.getRequestURI(),
                  exchange.getRequestHeaders().entrySet(),
                  credentials,
                  new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      requests.add(request);
      byte[] reply =
          "{\"errors\": [{\"index\": 0, \"explanation\": %s}]}"
              .formatted(Json.text(request))
              .getBytes(UTF_8);
      exchange.getResponseHeaders().set("Location", exchange.getRequestURI().toString());
      exchange.sendResponseHeaders(status, reply.length);
      exchange.getResponseBody().write(reply);
    }
  }
}
