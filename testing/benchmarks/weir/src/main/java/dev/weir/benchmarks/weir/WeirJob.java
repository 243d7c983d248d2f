package dev.weir.benchmarks.weir;

import dev.weir.Pipeline;
import dev.weir.api.report.ExitReport;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.clickhouse.ClickHouseSettings;
import dev.weir.clickhouse.ClickHouseSink;
import dev.weir.examples.flagship.SensorPipeline;
import dev.weir.kafka.KafkaSource;
import dev.weir.kafka.KafkaSourceSettings;
import dev.weir.kafka.KafkaSourceSettings.Until;
import java.time.Duration;
import java.util.UUID;

/** Runs a workload with default settings, serving its metrics meanwhile. */
public final class WeirJob {
  private WeirJob() {}

  /**
   * Takes the shape, the brokers, the topic, the registry, ClickHouse, the table and the number of
   * workers. With a linger in milliseconds after them, it goes on past the end of the topic.
   */
  public static void main(String[] arguments) {
    boolean live = arguments.length > 7;
    Source kafka =
        new KafkaSource(
            KafkaSourceSettings.builder()
                .brokers(arguments[1])
                .topics(arguments[2])
                .group(UUID.randomUUID().toString())
                .until(live ? Until.STOPPED : Until.END)
                .build());
    String registry = arguments[3];
    ClickHouseSettings.Builder settings =
        ClickHouseSettings.builder().url(arguments[4]).table(arguments[5]);
    if (live) {
      Batching usual = ClickHouseSettings.DEFAULT_BATCH;
      Duration linger = Duration.ofMillis(Long.parseLong(arguments[7]));
      settings.batch(new Batching(usual.maxRows(), usual.maxBytes(), linger));
    }
    Sink clickHouse = new ClickHouseSink(settings.build());

    Pipeline<?> pipeline =
        switch (arguments[0]) {
          case "sensors" -> SensorPipeline.of(kafka, registry, clickHouse);
          case "page-views" -> PageViewPipeline.of(kafka, registry, clickHouse);
          default -> throw new IllegalArgumentException("Unknown shape " + arguments[0]);
        };
    ExitReport report =
        pipeline.threads(Integer.parseInt(arguments[6])).listen("127.0.0.1", 0).run();
    System.out.println(report);
    System.exit(report.exitCode());
  }
}
