package dev.weir.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several weir commands in one consumer group, each with a disk of its own. */
@Tag("at-least-once")
final class ScaleOutIT {
  private final List<PipelineProcess> started = new ArrayList<>();
  @TempDir private Path directory;

  @AfterEach
  void killProcesses() {
    started.forEach(PipelineProcess::close);
  }

  @Test
  void oneOfThreeIsKilledAndOneAddedAndEveryOrderIsARowOrAListedError() throws Exception {
    try (Scenario scenario = new Scenario(directory);
        OrderTopic topic = new OrderTopic(scenario.kafka, scenario.name)) {
      scenario.kafka.createTopic(scenario.name + "-errors", 2);
      OrderTable table = OrderTable.create(scenario.clickHouse, scenario.name);
      List<PipelineProcess> three = List.of(start(scenario), start(scenario), start(scenario));
      scenario.group.awaitOwners(3);

      List<Order> sent;
      try (OrderFeed feed = new OrderFeed(topic::store)) {
        three.forEach(ScaleOutIT::awaitRowsAndErrors);
        three.getFirst().awaitDataInFlight();
        three.getFirst().kill();
        awaitRowsAndErrors(start(scenario));
        sent = feed.finish();
      }
      scenario.group.awaitOwners(3);
      scenario.group.awaitCommitted(sent.size());

      Reconciliation rows = table.compareWith(sent);
      assertThat(rows).matches(Reconciliation::matches, "has every good order, and no other");
      Path elsewhere = newMachine(scenario);
      assertThat(ErrorList.ofMessages(elsewhere, elsewhere.resolveSibling("weir-data")))
          .containsExactlyInAnyOrderElementsOf(Order.errors(sent));
      System.out.printf(
          "scale-out: %,d rows, %,d duplicates, %,d error records%n",
          rows.expected(), rows.duplicates(), Order.errors(sent).size());
    }
  }

  private static void awaitRowsAndErrors(PipelineProcess process) {
    process.awaitStatus("running");
    for (String stage : List.of("stage=\"sink\"", "stage=\"errors\"")) {
      Waits.await("records written at " + stage)
          .until(() -> process.probes.series("etl_sink_records_total", stage).sum() > 0);
    }
  }

  private PipelineProcess start(Scenario scenario) throws IOException {
    started.add(
        PipelineProcess.ofFile(
            newMachine(scenario), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    return started.getLast();
  }

  /** Returns the pipeline file, in a new folder. */
  private Path newMachine(Scenario scenario) throws IOException {
    return Files.writeString(
        Files.createTempDirectory(directory, "machine-").resolve("orders.yaml"),
        """
        pipeline: { name: orders }
        source:
          kafka:
            brokers: "%1$s"
            topics: %2$s
            group: %2$s
            properties: { session.timeout.ms: 4000 }
        format: json
        %3$s
        sink:
          clickhouse: { url: "%4$s", table: %2$s }
        errors:
          to: { kafka: { brokers: "%1$s", topic: %2$s-errors } }
        checkpoint: { interval: 1s }
        """
            .formatted(
                scenario.kafka.brokers(), scenario.name, Order.STEPS, scenario.clickHouse.url()));
  }
}
