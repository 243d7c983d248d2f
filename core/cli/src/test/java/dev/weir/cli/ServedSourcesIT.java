package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.History;
import dev.weir.testservers.KafkaServer;
import dev.weir.testservers.Ports;
import dev.weir.testservers.PostgresServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An edit is checked while the version before it holds its port, group or slot. */
@Tag("at-least-once")
final class ServedSourcesIT extends ServeFixture {
  private static final String BRISK = "batch: { linger: 20ms }";

  @Test
  void httpSourceKeepsItsPortThroughAnEdit() throws Exception {
    String address = "127.0.0.1:" + Ports.free();
    serve(
        """
        source: { http: { listen: "%s", require_token: false } }
        sink: { file: { path: out.jsonl } }
        """
            .formatted(address));
    post(address, "{\"id\":1}");

    edit();
    post(address, "{\"id\":2}");

    assertThat(lines(".jsonl")).containsExactly("{\"id\":1}", "{\"id\":2,\"edited\":true}");
  }

  @Test
  void kafkaSourceGoesOnFromItsOffsetAfterAnEdit() throws IOException {
    Topic topic = Topic.create("served");
    topic.send("{\"id\":1}");
    serve(
        """
        source: { kafka: { brokers: "%s", topics: [served], group: served } }
        format: { json: {} }
        sink: { file: { path: out.jsonl, %s } }
        """
            .formatted(KafkaServer.shared().brokers(), BRISK));
    eventually(() -> lines(".jsonl").size() == 1);

    edit();
    topic.send("{\"id\":2}");

    eventually(() -> lines(".jsonl").size() > 1);
    assertThat(lines(".jsonl")).containsExactly("{\"id\":1}", "{\"id\":2,\"edited\":true}");
  }

  @Test
  void changesAreLoggedInKafkaAndCsvThroughAnEdit() throws IOException {
    PostgresServer server = PostgresServer.shared();
    Topic topic = Topic.create("served-changes");
    server.query(
        "CREATE TABLE served (id int PRIMARY KEY, n text); INSERT INTO served VALUES (1, 'a')");
    try {
      serve(
          """
          source: { postgres: { url: "%s", user: %s, password: %s, tables: [served] } }
          sinks:
            topic: { kafka: { brokers: "%s", topic: served-changes, key: id, %s } }
            sheet:
              file: { path: out.csv, %s }
          """
              .formatted(
                  server.url(),
                  PostgresServer.USER,
                  PostgresServer.PASSWORD,
                  KafkaServer.shared().brokers(),
                  BRISK,
                  BRISK));
      topic.awaitRecords(1);

      edit("steps: [ { set: { n: n + '!' } } ]");
      server.query("UPDATE served SET n = 'b'; DELETE FROM served; TRUNCATE served");

      assertThat(topic.awaitRecords(4))
          .map(
              each ->
                  each.key()
                      + " "
                      + each.value().replaceAll("\"change_(table|version)\":[^,}]+,?|\"", ""))
          .containsExactly(
              "1 {change_operation:snapshot,id:1,n:a}",
              "1 {change_operation:update,id:1,n:b!}",
              "1 {change_operation:delete,id:1}",
              "null {change_operation:truncate,}");
      workspace.weir("stop", "served").exits(0);
      assertThat(lines(".csv"))
          .map(line -> line.replaceFirst(",served,\\d+", ""))
          .containsExactly(
              "change_operation,change_table,change_version,id,n",
              "snapshot,1,a",
              "change_operation,change_table,change_version,id,n",
              "update,1,b!",
              "delete,1,",
              "truncate,,");
    } finally {
      server.dropReplication();
    }
  }

  private void serve(String yaml) throws IOException {
    launch(false, "serve", workspace.write("pipelines/served.yaml", yaml).getParent(), ANY_PORT);
    awaitRun(1);
  }

  private void edit() throws IOException {
    edit("steps: [ { set: { edited: 'true' } } ]");
  }

  private void edit(String steps) throws IOException {
    workspace.write("pipelines/served.yaml", Files.readString(path("served.yaml")) + steps);
    awaitRun(2);
  }

  private void awaitRun(int number) {
    eventually(
        () -> {
          // Alerts and invalid files follow the table.
          assertThat(workspace.weir("status").out().strip()).doesNotContain("\n\n");
          return History.of(workspace.directory.resolve("data"), "served").read().stream()
                  .filter(entry -> entry.status().toString().equals("running"))
                  .map(entry -> entry.run())
                  .distinct()
                  .count()
              == number;
        });
  }

  private static void post(String address, String json) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + address))
            .POST(HttpRequest.BodyPublishers.ofString(json))
            .build();
    try (HttpClient client = HttpClient.newHttpClient()) {
      assertThat(client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode())
          .isEqualTo(200);
    }
  }

  /** Each run writes a file of its own. */
  private List<String> lines(String ending) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(path(""))) {
      for (Path file : files.filter(each -> each.toString().endsWith(ending)).sorted().toList()) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    return lines;
  }

  private Path path(String name) {
    return workspace.directory.resolve("pipelines").resolve(name);
  }
}
