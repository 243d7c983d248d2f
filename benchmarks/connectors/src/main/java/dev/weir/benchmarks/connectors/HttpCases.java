package dev.weir.benchmarks.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.Pipeline;
import dev.weir.api.Secret;
import dev.weir.api.request.ReplySink;
import dev.weir.api.sink.Sink;
import dev.weir.http.HttpSink;
import dev.weir.http.HttpSinkSettings;
import dev.weir.http.HttpSource;
import dev.weir.http.HttpSourceSettings;
import dev.weir.json.Json;
import dev.weir.testservers.Ports;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** The HTTP sink beside the JDK's client, and the source beside a handler on Jetty. */
final class HttpCases implements Cases {
  private static final int ROWS_PER_WEBHOOK = 1_000;

  private final Map<String, Long> medianNanos = new TreeMap<>();

  @Override
  public List<Comparison> comparisons() {
    return List.of(
        new Comparison("HTTP sink", 10_000, 300_000, HttpCases::weirSink, HttpCases::loopSink),
        new Comparison(
            "HTTP source, 4 callers, 100 a request",
            10_000,
            300_000,
            (records, watch) -> weirSource(new HttpCallers(records, 100, 4), watch),
            (records, watch) -> loopSource(new HttpCallers(records, 100, 4), watch)),
        microservice("HTTP microservice, 4 callers, 100 a request", 10_000, 300_000, 100, 4),
        microservice("HTTP microservice, 1 caller, 1 a request", 500, 10_000, 1, 1));
  }

  /** The table has rates alone, so the time of a call follows it. */
  @Override
  public void close() {
    medianNanos.forEach(
        (name, nanos) ->
            System.err.printf(Locale.ROOT, "%s: %.3f ms at the median%n", name, nanos / 1e6));
  }

  private Comparison microservice(String name, int small, int large, int rows, int threads) {
    return new Comparison(
        name,
        small,
        large,
        (records, watch) -> {
          HttpCallers callers = new HttpCallers(records, rows, threads);
          Sink respond = ReplySink.respond(Json.linesWriter());
          serve(
              Pipelines.between("timed", source(callers), respond).errorsToOrigin(),
              callers,
              watch);
          return returned(name + ", Weir", callers);
        },
        (records, watch) -> {
          HttpCallers callers = new HttpCallers(records, rows, threads);
          serve(HttpLoop::echo, callers, watch);
          return returned(name + ", loop", callers);
        });
  }

  private long returned(String name, HttpCallers callers) {
    medianNanos.put(name + ", " + callers.records() + " records", callers.medianNanos());
    return callers.returnedOrders();
  }

  private static long weirSource(HttpCallers callers, Stopwatch watch) throws Exception {
    Tally tally = new Tally(callers.records());
    serve(Pipelines.between("timed", source(callers), tally), callers, watch);
    return tally.count();
  }

  private static long loopSource(HttpCallers callers, Stopwatch watch) throws Exception {
    Tally tally = new Tally(callers.records());
    serve(HttpLoop.counting(tally), callers, watch);
    return tally.count();
  }

  /** A service is started once for any number of calls, so only the calls are timed. */
  private static void serve(Pipeline<Order> pipeline, HttpCallers callers, Stopwatch watch)
      throws Exception {
    try (var _ = Pipelines.startService(pipeline)) {
      watch.time(callers::call);
    }
  }

  private static void serve(HttpLoop.Service service, HttpCallers callers, Stopwatch watch)
      throws Exception {
    try (var _ = new HttpLoop(callers.port(), service)) {
      watch.time(callers::call);
    }
  }

  private static HttpSource source(HttpCallers callers) {
    return new HttpSource(
        HttpSourceSettings.builder()
            .listen("127.0.0.1:" + callers.port())
            .token(Secret.of(HttpCallers.TOKEN))
            .build());
  }

  private static long weirSink(int records, Stopwatch watch) throws Exception {
    Tally tally = new Tally(records);
    int port = Ports.free();
    HttpSinkSettings settings =
        HttpSinkSettings.builder()
            .url("http://127.0.0.1:" + port)
            .token(Secret.of(HttpCallers.TOKEN))
            .build();
    try (var _ = new HttpLoop(port, HttpLoop.counting(tally))) {
      Pipelines.time(Order.source(records), new HttpSink(settings, Json.linesWriter()), watch);
    }
    return tally.count();
  }

  private static long loopSink(int records, Stopwatch watch) throws Exception {
    Tally tally = new Tally(records);
    int port = Ports.free();
    List<byte[]> payloads = Order.payloads(records);
    try (var _ = new HttpLoop(port, HttpLoop.counting(tally))) {
      watch.time(() -> post(payloads, URI.create("http://127.0.0.1:" + port)));
    }
    return tally.count();
  }

  private static void post(List<byte[]> payloads, URI webhook) throws Exception {
    try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      for (int first = 0; first < payloads.size(); first += ROWS_PER_WEBHOOK) {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (int i = first; i < Math.min(payloads.size(), first + ROWS_PER_WEBHOOK); i++) {
          body.writeBytes(Order.parse(payloads.get(i)).toJson());
          body.write('\n');
        }
        HttpRequest request =
            HttpRequest.newBuilder(webhook)
                .header("Authorization", "Bearer " + HttpCallers.TOKEN)
                .header("Idempotency-Key", UUID.randomUUID().toString())
                .POST(HttpRequest.BodyPublishers.ofByteArray(body.toByteArray()))
                .build();
        if (client.send(request, HttpResponse.BodyHandlers.ofString(UTF_8)).statusCode() != 200) {
          throw new IllegalStateException("The webhook has refused a batch");
        }
      }
    }
  }
}
