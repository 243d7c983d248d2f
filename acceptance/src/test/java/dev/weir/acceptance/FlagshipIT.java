package dev.weir.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.report.ExitReport;
import dev.weir.engine.report.Status;
import dev.weir.examples.flagship.SensorPipeline;
import dev.weir.kafka.KafkaSource;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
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
}
