package dev.weir.acceptance;

import static dev.weir.acceptance.Waits.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.Pipeline;
import dev.weir.RunningPipeline;
import dev.weir.api.Secret;
import dev.weir.api.format.Decoding;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.Status;
import dev.weir.api.source.Source;
import dev.weir.api.type.Row;
import dev.weir.grpc.WeirSource;
import dev.weir.grpc.WeirSourceSettings;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import dev.weir.mqtt.MqttSource;
import dev.weir.mqtt.MqttSourceSettings;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.StoredErrors;
import dev.weir.steps.StepPipeline;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testservers.MosquittoServer;
import dev.weir.testservers.Ports;
import dev.weir.testservers.SearchServer;
import dev.weir.yaml.Defaults;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs one pipeline and one input with each error destination, and compares the result with that of
 * error files.
 */
final class ErrorDestinationsIT {
  private static final List<String> INPUT =
      List.of(
          "{\"id\":1,\"quantity\":2,\"total\":8}",
          "not json: é",
          "{\"id\":3,\"quantity\":0,\"total\":8}",
          "{\"id\":4,\"quantity\":2,\"total\":\"many\"}",
          "{\"id\":5,\"quantity\":2,\"total\":8,\"colour\":\"red\"}",
          "{\"id\":6,\"quantity\":200,\"total\":800}",
          "{\"id\":7,\"quantity\":2,\"total\":8}",
          "{\"id\":8,\"quantity\":1,\"total\":8}");

  @TempDir static Path root;
  private static Run withFiles;
  private static List<Arrival> expected;

  private final String name = "errors-" + UUID.randomUUID();
  private final ScriptedSink collected = new ScriptedSink();

  /** What every destination keeps of an error. */
  private record Arrival(String stage, String code, String explanation, String original) {
    static Arrival of(ErrorRecord error) {
      String original = new String(error.original().value(), UTF_8);
      return new Arrival(error.stage(), error.code(), error.explanation(), original);
    }

    static Arrival of(Row error) {
      String original =
          (String)
              (error.get("original") instanceof Row kept
                  ? ((Row) kept.get("value")).get("text")
                  : error.get("original"));
      return new Arrival(
          (String) error.get("stage"),
          (String) error.get("code"),
          (String) error.get("explanation"),
          original);
    }
  }

  /** {@code counts} has the run's totals, and the series that count errors and dropped records. */
  private record Run(Pipeline<Row> pipeline, Row reply, List<String> counts) {
    List<Arrival> stored() {
      try (StoredErrors errors = pipeline.storedErrors();
          Stream<ErrorRecord> records = errors.list(ErrorFilter.ALL)) {
        return records.map(Arrival::of).toList();
      }
    }
  }

  @BeforeAll
  static void runWithFiles() throws Exception {
    withFiles = run("file");
    expected = withFiles.stored();
  }

  @Test
  void files() {
    assertThat(expected)
        .extracting(Arrival::stage, Arrival::code, Arrival::original)
        .containsExactlyInAnyOrder(
            tuple("decode", "record.decode.failed", INPUT.get(1)),
            tuple("positive", "record.check.failed", INPUT.get(2)),
            tuple("each", "record.value.invalid", INPUT.get(3)),
            tuple("sink", "record.field.unknown", INPUT.get(4)),
            tuple("sink", "record.sink.rejected", INPUT.get(5)));
    assertThat(withFiles.counts())
        .contains("read 8, written 2, filtered 1, skipped 0, errors 5")
        .filteredOn(line -> line.startsWith("etl_error_records"))
        .hasSize(5);
  }

  @Test
  void discard() throws Exception {
    Run run = run("discard");

    assertThat(run.counts()).isEqualTo(withFiles.counts());
    assertThat(run.reply()).isEqualTo(withFiles.reply());
  }

  @Test
  void origin() throws Exception {
    Run run = run("{ origin: {} }");

    assertSame(
        run,
        ((List<?>) run.reply().get("errors"))
            .stream().map(error -> Arrival.of((Row) error)).toList());
  }

  @Test
  void kafka() throws Exception {
    Servers.kafka().createTopic(name, 2);

    Run run =
        run("{ kafka: { brokers: \"%s\", topic: %s } }".formatted(Servers.kafka().brokers(), name));

    assertSame(run, run.stored());
  }

  @Test
  void elasticsearch() throws Exception {
    try (SearchServer server = SearchServer.start(SearchServer.Product.ELASTICSEARCH)) {
      Run run = run("{ elasticsearch: { url: \"%s\", index: %s } }".formatted(server.url(), name));

      assertSame(
          run,
          server.hits(name).stream()
              .map(hit -> parse(hit.get("_source").toString()))
              .map(
                  error ->
                      Arrival.of(error.with("original", parse((String) error.get("original")))))
              .toList());
    }
  }

  @Test
  void mqtt() throws Exception {
    String url = MosquittoServer.shared().url();
    Source subscriber =
        new MqttSource(MqttSourceSettings.builder().url(url).topics(name).clientId(name).build());

    assertCollected(
        subscriber,
        Json.lines(Row.class),
        "{ mqtt: { url: \"%s\", topic: %s } }".formatted(url, name));
  }

  @Test
  void anotherPipeline() throws Exception {
    String address = "127.0.0.1:" + Ports.free();
    Source receiver =
        new WeirSource(
            WeirSourceSettings.builder().listen(address).secret(Secret.of("link")).build());

    assertCollected(
        receiver,
        WeirSource.records(Row.class),
        "{ weir: { targets: [\"%s\"], secret: link } }".formatted(address));
  }

  private void assertCollected(Source source, Decoding<Row> decoding, String destination)
      throws Exception {
    Run run;
    try (var _ =
        start(
            Pipeline.named(name)
                .from(source, decoding)
                .to(collected, Row.class)
                .dataDirectory(root))) {
      run = run(destination);
      await("the errors").until(() -> collected.rows().size() >= expected.size());
    }
    assertSame(run, collected.rows().stream().map(Arrival::of).toList());
  }

  private static void assertSame(Run run, List<Arrival> arrived) {
    assertThat(arrived).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(run.counts()).isEqualTo(withFiles.counts());
  }

  private static Run run(String destination) throws Exception {
    Path folder = Files.createTempDirectory(root, "run");
    Path database = folder.resolve("orders.db");
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + database);
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE orders (id INTEGER, quantity INTEGER CHECK (quantity < 100), total INTEGER, price REAL)");
    }
    int port = Ports.free();
    Path file = Files.writeString(folder.resolve("orders.yaml"), yaml(port, database, destination));
    Pipeline<Row> pipeline =
        StepPipeline.load(file, Defaults.STANDARD.withDataDirectory(folder)).pipeline();
    try (RunningPipeline running = start(pipeline)) {
      Row reply = post(port);
      running.stop();
      assertThat(running.await().failure()).isNull();
      return new Run(pipeline, reply, countsOf(running));
    }
  }

  private static String yaml(int port, Path database, String destination) {
    return """
      pipeline: { name: orders }
      source:
        http: { listen: "127.0.0.1:%d", token: secret }
      steps:
        - { name: positive, check: quantity > 0 }
        - { name: each, set: { price: total / quantity } }
        - filter: id != 7
      sink:
        jdbc: { url: "jdbc:sqlite:%s", table: orders }
      errors:
        to: %s
      """
        .formatted(port, database, destination);
  }

  private static RunningPipeline start(Pipeline<Row> pipeline) {
    RunningPipeline running = pipeline.start();
    await("the start").until(() -> running.status() != Status.STARTING);
    assertThat(running.health().cause()).isNull();
    return running;
  }

  private static Row post(int port) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port))
            .header("Authorization", "Bearer secret")
            .POST(HttpRequest.BodyPublishers.ofString(String.join("\n", INPUT)))
            .build();
    try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      return parse(client.send(request, HttpResponse.BodyHandlers.ofString()).body());
    }
  }

  private static List<String> countsOf(RunningPipeline ended) {
    Stream<String> series =
        ended.metrics().stream()
            .filter(metric -> metric.getMetadata().getName().matches(".*(error|dropped).*"))
            .flatMap(
                metric ->
                    ((CounterSnapshot) metric)
                        .getDataPoints().stream()
                            .filter(point -> point.getValue() > 0)
                            .map(
                                point ->
                                    metric.getMetadata().getName()
                                        + point.getLabels()
                                        + point.getValue()));
    return Stream.concat(Stream.of(ended.counts().toString()), series.sorted()).toList();
  }

  private static Row parse(String json) {
    return Json.parser(JsonSettings.DEFAULT).apply(json);
  }
}
