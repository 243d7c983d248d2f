package dev.weir.benchmarks.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.Pipeline;
import dev.weir.RunningPipeline;
import dev.weir.api.Secret;
import dev.weir.api.sink.Sink;
import dev.weir.http.HttpSink;
import dev.weir.http.HttpSinkSettings;
import dev.weir.http.HttpSource;
import dev.weir.http.HttpSourceSettings;
import dev.weir.json.Json;
import dev.weir.testservers.Ports;
import dev.weir.toolkit.request.ReplySink;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;

/** The HTTP sink beside the JDK's client, and the source beside a handler on Jetty. */
final class HttpCases implements Cases {
  private static final int ROWS_PER_WEBHOOK = 1_000;

  private final Map<String, Long> medianNanos = new TreeMap<>();
  private final Map<List<Integer>, HttpCallers> callersByShape = new HashMap<>();
  private final OrderCounter counter = new OrderCounter(0);
  private final List<RunningPipeline> pipelines = new ArrayList<>();
  private final List<HttpLoop> loops = new ArrayList<>();

  // A service is started once for any number of calls, so each of these ports serves all rounds.
  private final int countingLoop;
  private final int echoingLoop;
  private final int countingWeir;
  private final int echoingWeir;

  HttpCases() throws Exception {
    Sink respond = ReplySink.respond(Json.linesWriter());
    countingLoop = startLoop(HttpLoop.counting(counter));
    echoingLoop = startLoop(HttpLoop::echo);
    countingWeir = startWeir(source -> Pipelines.between("counting", source, counter));
    echoingWeir =
        startWeir(source -> Pipelines.between("echoing", source, respond).errorsToOrigin());
  }

  @Override
  public List<Comparison> comparisons() {
    return List.of(
        new Comparison("HTTP sink", 10_000, 300_000, this::weirSink, this::loopSink),
        new Comparison(
            "HTTP source, 4 callers, 100 a request",
            10_000,
            300_000,
            handingIn(countingWeir),
            handingIn(countingLoop)),
        microservice("HTTP microservice, 4 callers, 100 a request", 10_000, 300_000, 100, 4),
        microservice("HTTP microservice, 1 caller, 1 a request", 500, 10_000, 1, 1));
  }

  /** Also prints the latency of a call, since the table has only rates. */
  @Override
  public void close() {
    pipelines.forEach(RunningPipeline::close);
    loops.forEach(HttpLoop::close);
    medianNanos.forEach(
        (name, nanos) ->
            System.err.printf(Locale.ROOT, "%s: %.3f ms at the median%n", name, nanos / 1e6));
  }

  private int startLoop(HttpLoop.Service service) throws Exception {
    int port = Ports.free();
    loops.add(new HttpLoop(port, service));
    return port;
  }

  private int startWeir(Function<HttpSource, Pipeline<Order>> pipeline) throws Exception {
    int port = Ports.free();
    HttpSourceSettings settings =
        HttpSourceSettings.builder()
            .listen("127.0.0.1:" + port)
            .token(Secret.of(HttpCallers.TOKEN))
            .build();
    pipelines.add(Pipelines.startService(pipeline.apply(new HttpSource(settings))));
    return port;
  }

  private Contender handingIn(int port) {
    return (records, watch) -> {
      HttpCallers callers = callers(records, 100, 4);
      watch.time(() -> callers.call(port));
      return counter.takeCount();
    };
  }

  private Comparison microservice(String name, int small, int large, int rows, int threads) {
    return new Comparison(
        name,
        small,
        large,
        asking(name + ", Weir", echoingWeir, rows, threads),
        asking(name + ", loop", echoingLoop, rows, threads));
  }

  private Contender asking(String name, int port, int rows, int threads) {
    return (records, watch) -> {
      HttpCallers callers = callers(records, rows, threads);
      watch.time(() -> callers.call(port));
      medianNanos.put(name + ", " + records + " records", callers.medianNanos());
      return callers.returnedOrders();
    };
  }

  private HttpCallers callers(int records, int rows, int threads) {
    return callersByShape.computeIfAbsent(
        List.of(records, rows, threads), _ -> new HttpCallers(records, rows, threads));
  }

  private long weirSink(int records, Stopwatch watch) throws Exception {
    HttpSinkSettings settings =
        HttpSinkSettings.builder()
            .url("http://127.0.0.1:" + countingLoop)
            .token(Secret.of(HttpCallers.TOKEN))
            .build();
    Pipelines.time(Order.source(records), new HttpSink(settings, Json.linesWriter()), watch);
    return counter.takeCount();
  }

  private long loopSink(int records, Stopwatch watch) throws Exception {
    List<byte[]> payloads = Order.payloads(records);
    watch.time(() -> post(payloads, URI.create("http://127.0.0.1:" + countingLoop)));
    return counter.takeCount();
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
