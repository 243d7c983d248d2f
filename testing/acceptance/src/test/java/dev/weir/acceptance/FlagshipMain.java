package dev.weir.acceptance;

import static java.lang.System.getProperty;

import dev.weir.api.report.ExitReport;
import dev.weir.api.sink.Batching;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.clickhouse.ClickHouseSettings;
import dev.weir.clickhouse.ClickHouseSink;
import dev.weir.examples.flagship.SensorPipeline;
import dev.weir.kafka.KafkaSource;
import dev.weir.kafka.KafkaSourceSettings;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;

/**
 * The flagship as a user would run it, in the JVM of a {@link PipelineProcess}. Settings are system
 * properties, and those not given keep Weir's defaults.
 */
final class FlagshipMain {
  static final String KAFKA_PREFIX = "consumer.";
  static final String MEMORY_PREFIX = "live bytes: ";

  private FlagshipMain() {}

  public static void main(String[] arguments) {
    Thread.ofPlatform().daemon().start(FlagshipMain::serveParent);
    CheckpointSettings defaults = CheckpointSettings.DEFAULT;
    ExitReport report =
        SensorPipeline.of(source(), getProperty("registry"), sink())
            .checkpoint(
                defaults
                    .withInterval(duration("commitInterval", defaults.interval()))
                    .withDrainTimeout(duration("drainTimeout", defaults.drainTimeout())))
            .dataDirectory(Path.of("data"))
            .listen(ProbeClient.HOST, Integer.getInteger("port"))
            .run();
    System.out.println(report);
    System.exit(report.exitCode());
  }

  private static KafkaSource source() {
    String name = getProperty("name");
    var source =
        KafkaSourceSettings.builder().brokers(getProperty("brokers")).topics(name).group(name);
    for (String key : System.getProperties().stringPropertyNames()) {
      if (key.startsWith(KAFKA_PREFIX)) {
        source.property(key.substring(KAFKA_PREFIX.length()), getProperty(key));
      }
    }
    return new KafkaSource(source.build());
  }

  private static ClickHouseSink sink() {
    Batching defaults = ClickHouseSettings.DEFAULT_BATCH;
    Duration linger = duration("linger", defaults.linger());
    return new ClickHouseSink(
        ClickHouseSettings.builder()
            .url(getProperty("clickHouse"))
            .table(getProperty("name"))
            .batch(new Batching(defaults.maxRows(), defaults.maxBytes(), linger))
            .build());
  }

  private static Duration duration(String name, Duration otherwise) {
    return Duration.parse(getProperty(name, otherwise.toString()));
  }

  /**
   * Prints the live memory for each line of standard input, and exits when the test's JVM closes
   * the pipe.
   */
  private static void serveParent() {
    while (IO.readln() != null) {
      System.gc();
      long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
      long buffers =
          ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
              .mapToLong(BufferPoolMXBean::getMemoryUsed)
              .sum();
      System.out.println(MEMORY_PREFIX + (heap + buffers));
    }
    Runtime.getRuntime().halt(1);
  }
}
