package dev.weir.benchmarks.weir;

import dev.weir.Pipeline;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.clickhouse.ClickHouseSink;
import dev.weir.engine.report.ExitReport;
import dev.weir.examples.flagship.SensorPipeline;
import dev.weir.kafka.KafkaSource;
import dev.weir.kafka.KafkaSourceSettings;
import java.util.UUID;

/** Drains a topic with default settings, serving its metrics meanwhile. */
public final class WeirJob {
  private WeirJob() {}

  /** Takes the shape, the brokers, the topic, the registry, ClickHouse and the table. */
  public static void main(String[] arguments) {
    Source kafka =
        new KafkaSource(
            KafkaSourceSettings.builder()
                .brokers(arguments[1])
                .topics(arguments[2])
                .group(UUID.randomUUID().toString())
                .untilEnd()
                .build());
    String registry = arguments[3];
    Sink clickHouse = ClickHouseSink.of(arguments[4], arguments[5]);

    Pipeline<?> pipeline =
        switch (arguments[0]) {
          case "sensors" -> SensorPipeline.of(kafka, registry, clickHouse);
          case "page-views" -> PageViewPipeline.of(kafka, registry, clickHouse);
          default -> throw new IllegalArgumentException("Unknown shape " + arguments[0]);
        };
    ExitReport report = pipeline.listen("127.0.0.1", 0).run();
    System.out.println(report);
    System.exit(report.exitCode());
  }
}
