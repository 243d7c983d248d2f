package dev.weir.benchmarks.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.elasticsearch.ElasticsearchSettings;
import dev.weir.elasticsearch.ElasticsearchSink;
import dev.weir.json.Json;
import dev.weir.testservers.SearchServer;
import dev.weir.testservers.SearchServer.Product;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Future;
import tools.jackson.databind.json.JsonMapper;

/** Against a loop on the JDK's client that, like Weir, gives ids and keeps two requests going. */
final class SearchCases implements Cases {
  private static final int BATCH = 10_000;
  private static final int IN_FLIGHT = 2;

  private final SearchServer server =
      SearchServer.start(Product.ELASTICSEARCH, List.of("-Xms1g", "-Xmx1g", "-XX:+UseParallelGC"));

  private interface Sender {
    void send(String index, int records, Stopwatch stopwatch) throws Exception;
  }

  @Override
  public List<Comparison> comparisons() {
    return List.of(
        new Comparison(
            "Elasticsearch sink", 2_000, 300_000, checked(this::weir), checked(this::loop)));
  }

  @Override
  public void close() {
    server.close();
  }

  private void weir(String index, int records, Stopwatch stopwatch) throws Exception {
    var settings = ElasticsearchSettings.builder().url(server.url()).index(index).build();
    Pipelines.time(
        Order.source(records), new ElasticsearchSink(settings, Json.linesWriter()), stopwatch);
  }

  private void loop(String index, int records, Stopwatch stopwatch) throws Exception {
    List<byte[]> payloads = Order.payloads(records);
    URI bulk = URI.create(server.url() + "/" + index + "/_bulk?filter_path=errors,items.*.error");
    stopwatch.time(
        () -> {
          try (HttpClient client =
              HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            Deque<Future<HttpResponse<byte[]>>> replies = new ArrayDeque<>();
            for (int from = 0; from < records; from += BATCH) {
              HttpRequest request =
                  request(bulk, payloads.subList(from, Math.min(from + BATCH, records)));
              if (replies.size() == IN_FLIGHT) {
                check(replies.removeFirst().get());
              }
              replies.add(client.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray()));
            }
            for (Future<HttpResponse<byte[]>> reply : replies) {
              check(reply.get());
            }
          }
        });
  }

  private static HttpRequest request(URI bulk, List<byte[]> payloads) {
    String action = "{\"create\":{\"_id\":\"" + UUID.randomUUID() + "-";
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    for (int i = 0; i < payloads.size(); i++) {
      body.writeBytes((action + i + "\"}}\n").getBytes(UTF_8));
      body.writeBytes(Order.parse(payloads.get(i)).toJson());
      body.write('\n');
    }
    return HttpRequest.newBuilder(bulk)
        .header("Content-Type", "application/x-ndjson")
        .POST(HttpRequest.BodyPublishers.ofByteArray(body.toByteArray()))
        .build();
  }

  private static void check(HttpResponse<byte[]> reply) {
    if (reply.statusCode() != 200 || JsonMapper.shared().readTree(reply.body()).has("items")) {
      throw new IllegalStateException("A batch was not delivered");
    }
  }

  /** Both sides get an index that exists, so neither is timed while the cluster changes. */
  private Contender checked(Sender sender) {
    return (records, stopwatch) -> {
      String index = "orders-" + UUID.randomUUID();
      server.call(
          "PUT",
          "/" + index,
          """
          {"mappings": {"properties": {
            "id": {"type": "long"}, "customer": {"type": "keyword"}, "status": {"type": "keyword"},
            "cents": {"type": "long"}, "note": {"type": "text"}}}}""");
      sender.send(index, records, stopwatch);
      long stored = server.count(index);
      server.call("DELETE", "/" + index, "");
      return stored;
    };
  }
}
