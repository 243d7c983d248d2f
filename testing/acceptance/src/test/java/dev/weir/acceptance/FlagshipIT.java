package dev.weir.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Status;
import dev.weir.examples.flagship.SensorPipeline;
import dev.weir.kafka.KafkaSource;
import dev.weir.steps.StepPipeline;
import dev.weir.yaml.Defaults;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class FlagshipIT {
  @ParameterizedTest(name = "{0} protocol, {1} workers")
  @CsvSource({"classic, 1", "classic, 2", "consumer, 1", "consumer, 2"})
  @Tag("exact-values")
  void rowsEqualThoseThatClickHouseComputes(String protocol, int workers, @TempDir Path directory)
      throws Exception {
    try (Scenario scenario = new Scenario(directory);
        SensorFeed feed = new SensorFeed(scenario)) {
      feed.send(2_000);
      var source = scenario.source().property("group.protocol", protocol).untilEnd().build();

      ExitReport report =
          scenario.runToEnd(
              SensorPipeline.of(new KafkaSource(source), scenario.registry.url(), scenario.sink())
                  .threads(workers));

      assertThat(report.failure()).isNull();
      assertThat(report.status()).isEqualTo(Status.FINISHED);
      assertThat(report.counts().read()).isEqualTo(2_000);
      assertThat(report.counts().written()).isEqualTo(147_000);
      assertThat(scenario.group.committed()).isEqualTo(2_000);
      assertThat(scenario.group.describe().type().toString()).isEqualToIgnoringCase(protocol);
      feed.assertEveryRowOnce();
    }
  }

  @Test
  @Tag("exact-values")
  void pipelineFileGivesTheSameRows(@TempDir Path directory) throws Exception {
    try (Scenario scenario = new Scenario(directory);
        SensorFeed feed = new SensorFeed(scenario)) {
      feed.send(2_000);
      String yaml = Files.readString(Path.of("../benchmarks/yaml/sensors.yaml"));
      Path file =
          Files.writeString(
              directory.resolve("sensors.yaml"), yaml.replace("sensor_events", scenario.name));
      Map<String, String> variables =
          Map.of(
              "KAFKA_BROKERS", scenario.kafka.brokers(),
              "KAFKA_TOPIC", scenario.name,
              "KAFKA_GROUP", scenario.name,
              "REGISTRY_URL", scenario.registry.url(),
              "CLICKHOUSE_URL", scenario.clickHouse.url());

      ExitReport report =
          scenario.runToEnd(
              StepPipeline.load(file, Defaults.STANDARD.withVariables(variables)).pipeline());

      assertThat(report.failure()).isNull();
      assertThat(report.counts().written()).isEqualTo(147_000);
      assertThat(scenario.group.committed()).isEqualTo(2_000);
      feed.assertEveryRowOnce();
    }
  }
}
