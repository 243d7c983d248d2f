package dev.weir.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.testservers.SearchServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Stands before a real server, and spoils bulk requests in ways that it cannot be made to. */
final class BulkProxy implements AutoCloseable {
  /** Makes the reply to a bulk request. Null drops the connection. */
  interface Fault {
    String answer(String request, UnaryOperator<String> server);
  }

  /** Each is used for one bulk request. */
  final Queue<Fault> faults = new ConcurrentLinkedQueue<>();

  final List<String> bulkRequests = new CopyOnWriteArrayList<>();

  /** Whether it refuses the APIs that Elastic Cloud Serverless lacks, as that does. */
  volatile boolean isServerless;

  private final HttpServer listener;
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String upstream;

  BulkProxy(SearchServer server) throws IOException {
    upstream = server.url();
    listener = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    listener.createContext("/", this::handle);
    listener.start();
  }

  /** Passes on the items but these, which it answers with 429. Each item must have a document. */
  static Fault busyFor(Set<Integer> refused) {
    return (request, server) -> {
      List<String> lines = request.lines().toList();
      String passed =
          IntStream.range(0, lines.size())
              .filter(line -> !refused.contains(line / 2))
              .mapToObj(line -> lines.get(line) + "\n")
              .collect(Collectors.joining());
      JsonNode reply = JsonMapper.shared().readTree(server.apply(passed));
      for (int item : refused.stream().sorted().toList()) {
        ObjectNode result = ((ArrayNode) reply.get("items")).insertObject(item).putObject("index");
        result.put("status", 429).putObject("error").put("type", "es_rejected_execution_exception");
      }
      return reply.toString();
    };
  }

  String url() {
    return "http://127.0.0.1:" + listener.getAddress().getPort();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String request = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      if (isServerless
          && exchange.getRequestURI().getPath().matches("/_(cluster|cat/templates|template).*")) {
        respond(
            exchange,
            410,
            "{\"error\": {\"type\": \"api_not_available_exception\"}, \"status\": 410}");
        return;
      }
      Fault fault = null;
      if (exchange.getRequestURI().getPath().endsWith("/_bulk")) {
        bulkRequests.add(request);
        fault = faults.poll();
      }
      if (fault == null) {
        HttpResponse<String> reply = forward(exchange, request);
        respond(exchange, reply.statusCode(), reply.body());
        return;
      }
      String reply = fault.answer(request, body -> forward(exchange, body).body());
      if (reply != null) {
        respond(exchange, 200, reply);
      }
    }
  }

  private HttpResponse<String> forward(HttpExchange exchange, String body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(upstream + exchange.getRequestURI()))
            .header("Content-Type", "application/json")
            .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofString(body))
            .build();
    return client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
  }

  private static void respond(HttpExchange exchange, int status, String body) throws IOException {
    byte[] bytes = body.getBytes(UTF_8);
    exchange.sendResponseHeaders(status, bytes.length);
    exchange.getResponseBody().write(bytes);
  }

  @Override
  public void close() {
    listener.stop(0);
    client.shutdownNow();
  }
}
