package dev.weir.examples.flagship;

import dev.weir.api.report.ExitReport;
import dev.weir.clickhouse.ClickHouseSink;
import dev.weir.examples.flagship.ExpectedTable.Comparison;
import dev.weir.kafka.KafkaSource;
import dev.weir.kafka.KafkaSourceSettings;
import dev.weir.testservers.ClickHouseServer;
import dev.weir.testservers.KafkaServer;
import dev.weir.testservers.SchemaRegistryServer;
import java.io.PrintStream;
import java.nio.file.Path;

/** Runs the flagship on real servers, shows some of its rows, and checks them all. */
public final class FlagshipDemo {
  private static final int MESSAGES = 2_000;
  private static final String TOPIC = "sensors";
  private static final String TABLE = "sensor_events";
  private static final String SAMPLE =
      """
      SELECT batch_id, event_seq, sensor, name_upper, unit, value_scaled, quality, tags, batch_ts
      FROM sensor_events WHERE batch_id = 1 ORDER BY event_seq LIMIT 8
      FORMAT PrettyCompactNoEscapes
      """;

  private FlagshipDemo() {}

  public static void main(String[] arguments) {
    System.exit(run(Path.of("weir-data"), System.out) ? 0 : 1);
  }

  /** Says whether the pipeline succeeded and wrote exactly the expected rows. */
  static boolean run(Path dataDirectory, PrintStream out) {
    out.println("Starting Kafka, a schema registry and ClickHouse");
    try (KafkaServer kafka = KafkaServer.start();
        SchemaRegistryServer registry = SchemaRegistryServer.start();
        ClickHouseServer clickHouse = ClickHouseServer.start()) {
      out.println("Producing " + MESSAGES + " Avro messages of 100 events each");
      int schemaId = Sensors.MESSAGES.createTopic(kafka, registry, TOPIC);
      Sensors.MESSAGES.produce(kafka.brokers(), TOPIC, schemaId, 0, MESSAGES);
      Sensors.TABLE.create(clickHouse, TABLE);

      KafkaSourceSettings backlog =
          KafkaSourceSettings.builder()
              .brokers(kafka.brokers())
              .topics(TOPIC)
              .group("flagship")
              .untilEnd()
              .build();
      ExitReport report =
          SensorPipeline.of(
                  new KafkaSource(backlog),
                  registry.url(),
                  ClickHouseSink.of(clickHouse.url(), TABLE))
              .dataDirectory(dataDirectory)
              .run();
      out.println(report);
      return report.exitCode() == 0 && showRows(clickHouse, out);
    }
  }

  private static boolean showRows(ClickHouseServer clickHouse, PrintStream out) {
    out.println(clickHouse.query(SAMPLE));
    Comparison rows = Sensors.TABLE.compare(clickHouse, TABLE, MESSAGES);
    out.println(
        rows.exact()
            ? "All " + rows.actual() + " rows equal expected.sql"
            : "The rows differ from expected.sql: " + rows);
    return rows.exact();
  }
}
