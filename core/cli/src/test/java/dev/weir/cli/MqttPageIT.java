package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.RunningPipeline;
import dev.weir.api.report.Status;
import dev.weir.testservers.MosquittoServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Also runs the example that the page names. */
final class MqttPageIT extends PageContract {
  private static final String COLLECT = "collect.yaml";

  @Override
  void run(DocumentedPipeline pipeline) throws IOException {
    try (MosquittoServer server = MosquittoServer.start()) {
      replace("mqtt://broker:1883", server.url());
      copyExample(server);
      edit(COLLECT, "house/+/temperature", "alarms/+, rejected/readings");
      edit("readings.csv", "11.0", "-300");
      runExample(COLLECT);

      try (RunningPipeline running = workspace.load(file).pipeline().start()) {
        await().atMost(Duration.ofMinutes(1)).until(() -> running.status() == Status.RUNNING);
        runExample("publish.yaml");
        await().atMost(Duration.ofMinutes(1)).until(() -> running.counts().read() == 3);
        running.stop();
        assertThat(running.await().failure()).isNull();
      }

      runExample(COLLECT);
      assertThat(collected())
          .hasSize(2)
          .anyMatch(line -> line.contains("alarms/boiler"))
          .anyMatch(line -> line.contains("record.check.failed"));
    }
  }

  @Test
  void exampleCollectsEachReadingOnceAndALostSessionMustBeAccepted(@TempDir Path directory)
      throws IOException {
    workspace = new Workspace(directory);
    try (MosquittoServer server = MosquittoServer.start()) {
      copyExample(server);
      List.of(COLLECT, "publish.yaml", COLLECT, COLLECT).forEach(this::runExample);
      assertThat(collected()).hasSize(3).first().asString().contains("house/boiler/temperature");

      server.restart();
      assertThat(workspace.weir("run", directory.resolve(COLLECT)).exits(65).err())
          .contains("mqtt.session.lost");
      workspace.weir("run", directory.resolve(COLLECT), "--from-start").exits(0);
      workspace.weir("explain", "mqtt.session.lost").exits(0);
    }
  }

  @Test
  void equalMessagesOfSeveralRunsAreEachReplayedWithTheirTopicAndNoBroker(@TempDir Path directory)
      throws IOException {
    workspace = new Workspace(directory);
    try (MosquittoServer server = MosquittoServer.start()) {
      copyExample(server);
      edit(COLLECT, "steps:", "steps:\n  - check: celsius < 50");
      runExample(COLLECT);
      for (int run = 0; run < 2; run++) {
        workspace.weir("run", directory.resolve("publish.yaml"), "--from-start").exits(0);
        runExample(COLLECT);
      }
    }
    edit(COLLECT, "< 50", "< 100");

    workspace.weir("errors", "replay", directory.resolve(COLLECT)).exits(0);

    assertThat(collected()).filteredOn(line -> line.contains("house/boiler/")).hasSize(2);
  }

  private void copyExample(MosquittoServer server) throws IOException {
    workspace.copy(Workspace.CHECKOUT.resolve("examples/mqtt"));
    workspace.environment.put("MQTT_URL", server.url());
  }

  private void edit(String name, String before, String after) throws IOException {
    workspace.write(
        name, Files.readString(workspace.directory.resolve(name)).replace(before, after));
  }

  private void runExample(String name) {
    workspace.weir("run", workspace.directory.resolve(name)).exits(0);
  }

  private List<String> collected() throws IOException {
    List<String> lines = new ArrayList<>();
    try (var files = Files.newDirectoryStream(workspace.directory, "readings*.jsonl")) {
      for (Path each : files) {
        lines.addAll(Files.readAllLines(each));
      }
    }
    return lines;
  }
}
