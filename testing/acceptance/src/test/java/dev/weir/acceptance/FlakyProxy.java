package dev.weir.acceptance;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Passes GET requests on to a server, but answers 503 to the first two for certain paths. */
final class FlakyProxy implements AutoCloseable {
  private final HttpServer server;
  private final URI target;
  private final String pathPart;
  private final List<Integer> statuses = new CopyOnWriteArrayList<>();

  FlakyProxy(String targetUrl, String pathPart) throws IOException {
    this.target = URI.create(targetUrl);
    this.pathPart = pathPart;
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.ofLiteral(ProbeClient.HOST), 0),
            0,
            "/",
            this::answer);
    server.start();
  }

  String url() {
    return "http://" + ProbeClient.HOST + ":" + server.getAddress().getPort() + target.getPath();
  }

  /** What the requests for those paths were answered with. */
  List<Integer> statuses() {
    return statuses;
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      boolean watched = exchange.getRequestURI().getPath().contains(pathPart);
      if (watched && statuses.size() < 2) {
        statuses.add(503);
        exchange.sendResponseHeaders(503, -1);
        return;
      }
      HttpRequest request =
          HttpRequest.newBuilder(target.resolve(exchange.getRequestURI())).build();
      HttpResponse<byte[]> reply =
          ProbeClient.HTTP.sendAsync(request, BodyHandlers.ofByteArray()).join();
      if (watched) {
        statuses.add(reply.statusCode());
      }
      exchange.sendResponseHeaders(reply.statusCode(), reply.body().length);
      exchange.getResponseBody().write(reply.body());
    }
  }
}
