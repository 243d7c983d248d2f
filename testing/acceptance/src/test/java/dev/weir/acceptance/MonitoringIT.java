package dev.weir.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import dev.weir.server.Server;
import dev.weir.server.rest.ApiToken;
import dev.weir.testservers.KafkaServer;
import dev.weir.yaml.Defaults;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The alert rules and the dashboard in {@code deploy/monitoring/}. */
final class MonitoringIT {
  private static final Path RULES = Path.of("../../deploy/monitoring/alerts.yaml");
  private static final Path DASHBOARD = Path.of("../../deploy/monitoring/dashboard.json");

  /** A series with its matchers. A recording rule's name, which has colons, is not one. */
  private static final Pattern SELECTOR = Pattern.compile("(?<![:\\w])(etl_\\w+)(\\{[^}]*})?");

  private static final Pattern MATCHER = Pattern.compile("(\\w+)(=~?|!~)\"([^\"]*)\"");

  @TempDir Path folder;

  @Test
  void rulesAreValidAndFireWhenTheyShould() throws Exception {
    promtool("check", "rules", RULES.toString());
    promtool("test", "rules", RULES.resolveSibling("alerts.test.yaml").toString());
  }

  @Test
  void dashboardsQueriesAreValid() throws Exception {
    List<Row> rules = queries().map(query -> Row.of("alert", "Panel", "expr", query)).toList();
    Row file = Row.of("groups", List.of(Row.of("name", "dashboard", "rules", rules)));
    Path written = Files.writeString(folder.resolve("rules.json"), Json.text(file));

    promtool("check", "rules", "--lint=none", written.toString());
  }

  @Test
  void rulesAndDashboardNameOnlySeriesAndLabelsThatExist() throws IOException {
    String both = Files.readString(RULES) + queries().collect(joining("\n"));
    List<MatchResult> selectors = SELECTOR.matcher(both).results().toList();
    assertThat(selectors).isNotEmpty();
    writePipelineWithBadRecord();

    InetSocketAddress address = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
    Path data = folder.resolve("data");
    try (Server server =
        new Server(address, data, ApiToken.generatedIn(ApiToken.defaultFile(data)), null)) {
      server.supervise(folder, _ -> false, Defaults.STANDARD.withDataDirectory(data));
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () -> {
                List<String> samples = scrape(server);
                assertThat(selectors.stream().filter(each -> !exists(each, samples)))
                    .extracting(each -> each.group())
                    .isEmpty();
              });
    }
  }

  /**
   * Checks that a sample has each label value that the selector names, except for dashboard
   * variables and negated matchers.
   */
  private static boolean exists(MatchResult selector, List<String> samples) {
    String series =
        samples.stream()
            .filter(line -> line.split("[{ ]", 2)[0].equals(selector.group(1)))
            .collect(joining());
    return !series.isEmpty()
        && MATCHER
            .matcher(selector.group())
            .results()
            .flatMap(MonitoringIT::labelsWanted)
            .allMatch(series::contains);
  }

  private static Stream<String> labelsWanted(MatchResult matcher) {
    String label = matcher.group(1) + "=\"";
    return matcher.group(3).startsWith("$") || matcher.group(2).equals("!~")
        ? Stream.of(label)
        : Stream.of(matcher.group(3).split("\\|", -1)).map(value -> label + value + '"');
  }

  private void writePipelineWithBadRecord() throws IOException {
    KafkaServer kafka = Servers.kafka();
    kafka.createTopic("monitored", 1);
    Map<String, Object> settings = Map.of("bootstrap.servers", kafka.brokers());
    try (var producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      var _ = producer.send(new ProducerRecord<>("monitored", "{\"id\":1}"));
      var _ = producer.send(new ProducerRecord<>("monitored", "{\"id\":0}"));
    }
    Files.writeString(
        folder.resolve("orders.yaml"),
        """
        source: { kafka: { brokers: "%s", topics: [monitored], group: monitored } }
        format: { json: {} }
        steps: [ check: id > 0 ]
        sink: { file: { path: out.jsonl } }
        """
            .formatted(kafka.brokers()));
  }

  private static List<String> scrape(Server server) throws IOException {
    try (InputStream in = URI.create(server.url() + "/metrics").toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8).lines().toList();
    }
  }

  private static Stream<String> queries() throws IOException {
    Row dashboard = Json.parser(JsonSettings.WIDEST).apply(Files.readString(DASHBOARD));
    return rows(dashboard, "panels")
        .flatMap(panel -> rows(panel, "targets"))
        .map(target -> ((String) target.get("expr")).replace("$__rate_interval", "1m"));
  }

  private static Stream<Row> rows(Row parent, String name) {
    return ((List<?>) parent.get(name)).stream().map(Row.class::cast);
  }

  private static void promtool(String... arguments) throws IOException, InterruptedException {
    List<String> command = Stream.concat(Stream.of("promtool"), Stream.of(arguments)).toList();
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }
}
