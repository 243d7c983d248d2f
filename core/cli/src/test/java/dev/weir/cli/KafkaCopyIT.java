package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.weir.Pipeline;
import dev.weir.api.chain.ChainFactory;
import dev.weir.api.chain.Collector;
import dev.weir.api.chain.Emitter;
import dev.weir.api.chain.StageLifecycle;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.kafka.KafkaSink;
import dev.weir.kafka.KafkaSinkSettings;
import dev.weir.kafka.KafkaSource;
import dev.weir.kafka.KafkaSourceSettings;
import dev.weir.testservers.KafkaServer;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From one topic to another. A message is spelled {@code key|value|header=value|...}. */
final class KafkaCopyIT {
  private final KafkaServer server = KafkaServer.shared();
  private final Topic in = Topic.create("in-" + UUID.randomUUID());
  private final Topic out = new Topic(server, in.name() + "-out");
  private Workspace workspace;

  private record Count(long n) {}

  private static final class Sum implements Collector<Count>, StageLifecycle {
    private final Emitter<Count> next;
    private long sum;

    Sum(Emitter<Count> next) {
      this.next = next;
    }

    @Override
    public void collect(Count count) {
      sum += count.n;
    }

    @Override
    public void drain() {
      if (sum > 0) {
        next.emit(new Count(sum));
        sum = 0;
      }
    }
  }

  @BeforeEach
  void makeWorkspace(@TempDir Path directory) {
    workspace = new Workspace(directory);
  }

  @Test
  void keysHeadersAndTombstonesPassThroughStepsInTheirOrder() throws IOException {
    server.createTopic(out.name(), 1);
    send("a|{'n':[1,2]}|t=1|t=2|void=null", "a|null|t=3", "null|{'n':[3]}", "a|{'n':[4]}");

    Path file = pipeline("steps: [explode: n, set: {n: n * 10}]", "");

    assertThat(workspace.weir("run", file).exits(0).err()).contains("written 5");
    assertThat(messages(out, 5))
        .containsExactly(
            "a|{'n':10}|t=1|t=2|void=null",
            "a|{'n':20}|t=1|t=2|void=null",
            "a|null|t=3",
            "null|{'n':30}",
            "a|{'n':40}");
  }

  @Test
  void theSinksOwnKeyAndHeadersTakeThePlaceOfTheSources() throws IOException {
    server.createTopic(out.name(), 1);
    send("a|null", "a|{'n':1}|t=old|u=kept|__key_schema_id=x");

    workspace.weir("run", pipeline("", "key: n, headers: {t: n}")).exits(0);

    assertThat(messages(out, 1)).containsExactly("1|{'n':1}|u=kept|t=1");
  }

  @Test
  void onlyThePartsInForwardArePassedOn() throws IOException {
    server.createTopic(out.name(), 1);
    send("a|null", "a|{'n':1}|t=1");

    workspace.weir("run", pipeline("", "forward: [key]")).exits(0);

    assertThat(messages(out, 1)).containsExactly("a|{'n':1}");
  }

  @Test
  void headersThatDescribeTheOldValueDoNotLabelTheNewOne() throws IOException {
    server.createTopic(out.name(), 1);
    send(
        "a|{'n':1}|__value_schema_id=v|__key_schema_id=k|apicurio.value.globalId=7",
        "b|{'n':2}|Content-Type=application/json|contentType=text/csv|content-length=7");

    workspace.weir("run", pipeline("", "format: {csv: {columns: [n]}}")).exits(0);

    assertThat(messages(out, 2))
        .containsExactly("a|1|__key_schema_id=k", "b|2|contentType=text/csv");
  }

  @Test
  void conditionsChooseAmongTombstonesByWhatTheyReadOfMeta() throws IOException {
    server.createTopic(out.name(), 1);
    Topic other = Topic.create(in.name() + "-other");
    send("secret|null", "a|null", "b|null", "a|{'n':1}", "b|{'n':2}");
    String rest =
        """
        steps: [filter: n > 0 && meta.key != b'secret']
        sinks:
          a: { when: meta.key == b'a', kafka: { brokers: '%s', topic: %s } }
          b: { when: n == 2, kafka: { brokers: '%1$s', topic: %s } }
        """
            .formatted(server.brokers(), out.name(), other.name());

    workspace.weir("run", file(rest)).exits(0);

    assertThat(messages(out, 2)).containsExactly("a|null", "a|{'n':1}");
    assertThat(messages(other, 3)).containsExactly("a|null", "b|null", "b|{'n':2}");
  }

  @Test
  void aMessageWithoutAKeyCostsOnlyItselfInACompactedTopic() throws IOException {
    server.createTopic(out.name(), 1, Map.of("cleanup.policy", "compact"));
    send("a|{'n':1}", "null|{'n':2}", "a|null");
    Path file = pipeline("", "");

    assertThat(workspace.weir("run", file).exits(0).err()).contains("errors 1");
    assertThat(messages(out, 2)).containsExactly("a|{'n':1}", "a|null");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sink: %s", "sink: { stdout: {} }\nerrors: { to: %s }"})
  void theSourcesOwnTopicIsRefusedAlsoUnderAnotherNameOfItsBroker(String section)
      throws IOException {
    String alias = server.brokers().replace("127.0.0.1", "localhost");
    String sink = "{ kafka: { brokers: '%s', topic: %s } }".formatted(alias, in.name());

    assertThat(workspace.weir("run", file(section.formatted(sink))).exits(78).err())
        .contains("would read", "same cluster");
  }

  @ParameterizedTest
  @ValueSource(strings = {"original", "current"})
  void aReplayedRecordKeepsItsKeyAndHeaders(String content) throws IOException {
    server.createTopic(out.name(), 1);
    send("a|{'n':1}|t=1", "b|{'n':2}|t=2");
    String rest = "errors: { record: " + content + " }\nsteps: [check: n > %d]";
    workspace.weir("run", pipeline(rest.formatted(1), "")).exits(0);

    workspace.weir("errors", "replay", pipeline(rest.formatted(0), "")).exits(0);

    assertThat(messages(out, 2)).containsExactly("b|{'n':2}|t=2", "a|{'n':1}|t=1");
  }

  @Test
  void aJavaChainPassesThemOnUnlessAStageHoldsRecordsBack() {
    server.createTopic(out.name(), 1);
    send("a|{'n':1}|t=1", "a|null", "b|{'n':2}");

    copyInJava("maps", (counts, _) -> counts.map(count -> new Count(count.n + 1)));
    copyInJava("sums", (counts, _) -> counts.through(Sum::new));

    assertThat(messages(out, 4))
        .containsExactly("a|{'n':2}|t=1", "a|null", "b|{'n':3}", "null|{'n':3}");
  }

  @Test
  void aTombstoneThatIsTooLargeStopsTheRun() throws IOException {
    server.createTopic(out.name(), 1, Map.of("max.message.bytes", "500"));
    send("k".repeat(1_000) + "|null");

    assertThat(workspace.weir("run", pipeline("", "")).exits(78).err())
        .contains("tombstone", "max.message.bytes");
  }

  @Test
  void aReplayIntoACompactedTopicAsksBeforeItOverwrites() throws IOException {
    server.createTopic(out.name(), 1, Map.of("cleanup.policy", "compact"));
    send("a|{'n':1}", "a|{'n':2}");
    workspace.weir("run", pipeline("steps: [check: n > 1]", "")).exits(0);

    assertThat(workspace.weir("errors", "replay", pipeline("", "")).err()).contains("overwrite");
    assertThat(messages(out, 1)).containsExactly("a|{'n':2}");
  }

  @Test
  void avroWhoseSchemaIsInAHeaderBecomesJsonWithoutThatHeader() throws IOException {
    server.createTopic(out.name(), 1);
    // A one and a GUID; and the int 7.
    send("a|\16|__value_schema_id=\1" + "0123456789abcdef");
    String schema = "{'type':'record','name':'R','fields':[{'name':'n','type':'int'}]}";
    byte[] found = Json.text(Row.of("schema", schema.replace('\'', '"'))).getBytes(UTF_8);
    HttpServer registry =
        HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    registry.createContext(
        "/",
        call -> {
          try (call) {
            boolean byGuid = call.getRequestURI().getPath().startsWith("/schemas/guids/30313233-");
            call.sendResponseHeaders(byGuid ? 200 : 404, 0);
            call.getResponseBody().write(byGuid ? found : "{\"error_code\":40401}".getBytes(UTF_8));
          }
        });
    registry.start();
    try {
      String avro =
          "avro: { registry: 'http://127.0.0.1:" + registry.getAddress().getPort() + "' }";
      Path file = pipeline("", "");
      Files.writeString(file, Files.readString(file).replace("json: {}", avro));
      workspace.weir("run", file).exits(0);
    } finally {
      registry.stop(0);
    }

    assertThat(messages(out, 1)).containsExactly("a|{'n':7}");
  }

  @Test
  void theClientThatSpringBoot3BringsCopiesKeepsErrorsAndReplays() throws Exception {
    server.createTopic(out.name(), 1);
    Topic errors = Topic.create(in.name() + "-errors");
    // The last offset is the transaction's marker, which a finite run has to get past.
    try (var producer = producer(Map.of("transactional.id", in.name()))) {
      producer.initTransactions();
      producer.beginTransaction();
      Stream.of("a|{'n':1}|t=1", "b|{'n':2}", "b|null").forEach(each -> send(producer, each));
      producer.commitTransaction();
    }
    String rest =
        "errors: { to: { kafka: { brokers: '%s', topic: %s } } }\nsteps: [check: n > "
            .formatted(server.brokers(), errors.name());

    runWithClient("3.9.1", 0, "run", pipeline(rest + "1]", "").toString());
    runWithClient("3.9.1", 0, "errors", "replay", pipeline(rest + "0]", "").toString());

    assertThat(messages(out, 3)).containsExactly("b|{'n':2}", "b|null", "a|{'n':1}|t=1");
  }

  @Test
  void anOlderClientIsRefusedAtStart() throws Exception {
    assertThat(runWithClient("3.8.1", 64, "validate", pipeline("", "").toString()))
        .contains("kafka-clients", "3.9 or later");
  }

  private void copyInJava(String name, ChainFactory<Count, Count> chain) {
    var source = KafkaSourceSettings.builder().brokers(server.brokers()).topics(in.name());
    var sink = KafkaSinkSettings.builder().brokers(server.brokers()).topic(out.name());
    Pipeline.named(name)
        .from(
            new KafkaSource(source.group(in.name() + name).untilEnd().build()),
            Json.lines(Count.class))
        .chain(chain)
        .to(new KafkaSink(sink.build(), Json.linesWriter()), Count.class)
        .dataDirectory(workspace.directory)
        .start()
        .await();
  }

  private String runWithClient(String version, int exitCode, String... arguments) throws Exception {
    ProcessBuilder builder = workspace.process("-Xmx256m", Weir.class, arguments);
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(jar -> jar.contains("kafka-clients") ? KafkaServer.clientJar(version) + "" : jar)
            .collect(joining(File.pathSeparator));
    builder.command().set(builder.command().indexOf("-cp") + 1, classPath);
    Process process = builder.start();
    try {
      int exit = process.waitFor();
      String output = Files.readString(workspace.directory.resolve("output"));
      assertThat(exit).as(output).isEqualTo(exitCode);
      return output;
    } finally {
      process.destroyForcibly();
    }
  }

  private Path pipeline(String sections, String sinkSettings) throws IOException {
    return file(
        "%s\nsink: { kafka: { brokers: '%s', topic: %s, %s } }"
            .formatted(sections, server.brokers(), out.name(), sinkSettings));
  }

  private Path file(String sections) throws IOException {
    return workspace.write(
        "copy.yaml",
        """
        source: { kafka: { brokers: '%s', topics: [%s], group: %2$s, until: end } }
        format: { json: {} }
        %s
        """
            .formatted(server.brokers(), in.name(), sections));
  }

  private KafkaProducer<String, String> producer(Map<String, Object> overrides) {
    Map<String, Object> properties = new HashMap<>(overrides);
    properties.put("bootstrap.servers", server.brokers());
    return new KafkaProducer<>(properties, new StringSerializer(), new StringSerializer());
  }

  private void send(String... messages) {
    try (var producer = producer(Map.of())) {
      Stream.of(messages).forEach(message -> send(producer, message));
    }
  }

  private void send(KafkaProducer<String, String> producer, String spelled) {
    String[] parts = spelled.replace('\'', '"').split("[|=]", -1);
    var message = new ProducerRecord<>(in.name(), orNull(parts[0]), orNull(parts[1]));
    for (int i = 2; i < parts.length; i += 2) {
      String value = orNull(parts[i + 1]);
      message.headers().add(parts[i], value == null ? null : value.getBytes(UTF_8));
    }
    var _ = producer.send(message);
  }

  private static String orNull(String text) {
    return text.equals("null") ? null : text;
  }

  private static List<String> messages(Topic topic, int count) {
    return topic.awaitRecords(count).stream()
        .map(
            message -> {
              StringBuilder text = new StringBuilder(message.key() + "|" + message.value());
              for (var header : message.headers()) {
                String value = header.value() == null ? null : new String(header.value(), UTF_8);
                text.append("|" + header.key() + "=" + value);
              }
              return text.toString().replace('"', '\'');
            })
        .toList();
  }
}
