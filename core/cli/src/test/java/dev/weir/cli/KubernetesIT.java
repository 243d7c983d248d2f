package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.steps.StepPipeline;
import dev.weir.testservers.ClickHouseServer;
import dev.weir.testservers.KafkaServer;
import dev.weir.testservers.Ports;
import dev.weir.yaml.Defaults;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/**
 * Does with the manifests what a cluster would: a process gets the container's arguments, mounts
 * and the image's variables, is probed, and is sent SIGTERM.
 */
final class KubernetesIT {
  private static final Path MANIFESTS = Workspace.CHECKOUT.resolve("deploy/kubernetes");
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String POD = "spec.template.spec.";
  private static final String CONTAINER = POD + "containers.0.";

  private final KafkaServer kafka = KafkaServer.shared();
  private final ClickHouseServer clickHouse = ClickHouseServer.shared();
  private final int port = Ports.free();
  private Workspace workspace;
  private Object deployment;
  private Process pod;

  @BeforeEach
  void readDeployment(@TempDir Path directory) throws IOException {
    workspace = new Workspace(directory);
    deployment = firstDocumentOf("deployment.yaml");
  }

  @AfterEach
  void endPod() {
    if (pod != null) {
      pod.destroyForcibly();
    }
  }

  @Test
  void scalerAndGracePeriodFitThePipeline() throws IOException {
    Object pipeline = firstDocumentOf("pipeline.yaml");
    Object trigger = at(firstDocumentOf("scaling.yaml"), "spec.triggers.0.metadata");
    assertThat(at(trigger, "bootstrapServers")).isEqualTo(at(pipeline, "source.kafka.brokers"));
    assertThat(at(trigger, "consumerGroup")).isEqualTo(at(pipeline, "source.kafka.group"));
    assertThat(at(trigger, "topic")).isEqualTo(at(pipeline, "source.kafka.topics.0"));

    Duration drain = Duration.parse("PT" + at(pipeline, "checkpoint.drain_timeout"));
    assertThat((Integer) at(deployment, POD + "terminationGracePeriodSeconds"))
        .isGreaterThan((int) drain.plusSeconds(4).toSeconds());
  }

  @Test
  @Tag("at-least-once")
  void podIsProbedDrainsAndKeepsNothingOnItsOwnDisk() throws Exception {
    clickHouse.query("CREATE OR REPLACE TABLE pod_orders (id UInt32, amount Int32) ORDER BY id");
    Topic orders = Topic.create("pod-orders");
    kafka.createTopic("pod-errors", 1, Map.of("max.message.bytes", "8000"));
    Path pipeline = mount();

    startPod();
    orders.send("{\"id\":1,\"amount\":5}", "{\"id\":2,\"amount\":-5}");
    await().atMost(PATIENCE).ignoreExceptions().untilAsserted(this::assertProbesPass);
    await().atMost(PATIENCE).until(() -> status().contains("\"read\":2,"));
    pod.destroy();
    int exitCode = pod.waitFor(PATIENCE) ? pod.exitValue() : -1;
    assertThat(exitCode).as(Files.readString(workspace.directory.resolve("output"))).isZero();
    assertThat(clickHouse.query("SELECT id FROM pod_orders")).isEqualTo("1");
    assertThat(new Topic(kafka, "pod-errors").awaitRecords(1))
        .map(ConsumerRecord::value)
        .containsExactly("{\"id\":2,\"amount\":-5}");
    assertThat(committed()).isEqualTo(2);

    // The error topic rejects this record, and no file may take it in its place.
    orders.send("x".repeat(10_000));
    Defaults image = Defaults.STANDARD.withDataDirectory(workspace.directory).withEphemeral(true);
    assertThat(
            StepPipeline.load(pipeline, image).pipeline().start().await().failure().render(false))
        .contains("record.sink.rejected", "stage: errors", "offset: 2");
    assertThat(committed()).isEqualTo(2);
    assertThat(workspace.files()).noneMatch(file -> file.contains("/errors"));
  }

  /** Writes the ConfigMap and the Secret, for servers that have no TLS. */
  private Path mount() throws IOException {
    workspace.write("secrets/kafka-user", "weir");
    workspace.write("secrets/kafka-password", "weir-secret");
    workspace.write("secrets/clickhouse-password", "");
    workspace.write("secrets/api-token", "t".repeat(32));
    return workspace.write(
        "pipeline/pipeline.yaml",
        mounted(Files.readString(MANIFESTS.resolve("pipeline.yaml")))
            .replace("kafka.data.svc:9093", kafka.saslBrokers())
            .replace("SASL_SSL", "SASL_PLAINTEXT")
            .replace("[orders]", "[pod-orders]")
            .replace("orders-errors", "pod-errors")
            .replace("group: weir-orders", "group: pods")
            .replace("https://clickhouse.data.svc:8443", clickHouse.url())
            .replace("table: orders", "table: pod_orders")
            .replace("user: weir", "user: default"));
  }

  /** Puts the folder of each volume in place of its mount's path. */
  private String mounted(String text) {
    for (Object mount : (List<?>) at(deployment, CONTAINER + "volumeMounts")) {
      if (Boolean.TRUE.equals(at(mount, "readOnly"))) {
        text =
            text.replace(
                at(mount, "mountPath") + "/", workspace.directory + "/" + at(mount, "name") + "/");
      }
    }
    return text;
  }

  private void startPod() throws IOException {
    ProcessBuilder container = workspace.process("-Xmx600m", Weir.class);
    String listener = "0.0.0.0:" + at(deployment, CONTAINER + "ports.0.containerPort");
    for (Object argument : (List<?>) at(deployment, CONTAINER + "args")) {
      container.command().add(mounted((String) argument).replace(listener, "127.0.0.1:" + port));
    }
    assertThat(container.command()).noneMatch(argument -> argument.contains("0.0.0.0"));
    container.environment().keySet().removeIf(variable -> variable.startsWith("WEIR_"));
    Pattern.compile("(?m)^ENV (WEIR_\\w+)=(.*)")
        .matcher(Files.readString(Workspace.CHECKOUT.resolve("deploy/Dockerfile")))
        .results()
        .forEach(variable -> container.environment().put(variable.group(1), variable.group(2)));
    pod = container.start();
  }

  private void assertProbesPass() throws IOException {
    for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
      URI uri =
          URI.create(
              "http://127.0.0.1:" + port + at(deployment, CONTAINER + probe + ".httpGet.path"));
      assertThat(((HttpURLConnection) uri.toURL().openConnection()).getResponseCode())
          .isEqualTo(200);
    }
  }

  /** The API's answer to the token of the Secret. */
  private String status() {
    Path token = workspace.directory.resolve("secrets/api-token");
    return workspace
        .weir("status", "--url=http://127.0.0.1:" + port, "--token-file", token, "--json")
        .exits(0)
        .out();
  }

  private long committed() throws Exception {
    try (Admin admin = kafka.admin()) {
      var offsets = admin.listConsumerGroupOffsets("pods").partitionsToOffsetAndMetadata().get();
      return offsets.get(new TopicPartition("pod-orders", 0)).offset();
    }
  }

  private static Object firstDocumentOf(String name) throws IOException {
    String yaml = Files.readString(MANIFESTS.resolve(name));
    return new Load(LoadSettings.builder().build()).loadAllFromString(yaml).iterator().next();
  }

  /** The value at a dotted path of keys and indexes. */
  private static Object at(Object node, String path) {
    for (String key : path.split("\\.", -1)) {
      node =
          node instanceof List<?> list
              ? list.get(Integer.parseInt(key))
              : ((Map<?, ?>) node).get(key);
    }
    return node;
  }
}
