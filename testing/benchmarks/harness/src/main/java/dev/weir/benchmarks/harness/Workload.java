package dev.weir.benchmarks.harness;

import dev.weir.examples.flagship.ExpectedTable;
import dev.weir.examples.flagship.Messages;
import dev.weir.examples.flagship.Sensors;
import java.util.Locale;
import java.util.Map;

/** The data that contenders are timed on. */
enum Workload {
  /** 100 events to a message, flattened and filtered. */
  FLAGSHIP("sensors", 1, 200),
  /** One row to a message of about 200 bytes. */
  FLAT("page-views", 20, 1),
  /** The flat rows, of which one in 99 is cut short and becomes an error record. */
  DAMAGED("page-views", 20, 99),
  /** The flat rows, of which every other one in each partition is cut short. */
  HALF_BAD("page-views", 2, 2 * Messages.PARTITIONS),
  /** The flagship with texts that hardly repeat, into plain String columns. */
  UNIQUE("sensors", 1, 200),
  /** The flat rows, as JSON. */
  JSON("json", 20, 1),
  /** Orders as nested JSON of about 1 KB, in a zstd topic, filtered and flattened. */
  NESTED("nested", 3, OrderEvents.TEST_EVERY);

  /** Tells a contender which records and transform to use, and names the pipeline file. */
  final String shape;

  /** The number of its messages for each message of the flagship. */
  final int scale;

  /** Messages this far apart give the same number of rows. */
  final int period;

  Workload(String shape, int scale, int period) {
    this.shape = shape;
    this.scale = scale;
    this.period = period;
  }

  Messages messages() {
    return switch (this) {
      case FLAGSHIP -> Sensors.MESSAGES;
      case FLAT -> PageViews.avro(_ -> false);
      case DAMAGED -> PageViews.avro(number -> number % period == 0);
      case HALF_BAD -> PageViews.avro(number -> number % period >= period / 2);
      case UNIQUE -> Sensors.messages(event -> "-" + event * 2_654_435_761L % (1L << 32));
      case JSON -> PageViews.json();
      case NESTED -> OrderEvents.MESSAGES;
    };
  }

  ExpectedTable table() {
    return switch (this) {
      case FLAGSHIP -> Sensors.TABLE;
      case FLAT, JSON -> PageViews.table("true");
      case DAMAGED -> PageViews.table("number % " + period + " != 0");
      case HALF_BAD -> PageViews.table("number % " + period + " < " + period / 2);
      case UNIQUE ->
          new ExpectedTable(
              Sensors.TABLE.definition().replace("LowCardinality(String)", "String"),
              Sensors.resource(Workload.class, "unique-expected.sql")
                  .replace("{flagship}", Sensors.TABLE.query()));
      case NESTED -> OrderEvents.TABLE;
    };
  }

  /** The producer's batch size counts compressed bytes. */
  Map<String, Object> producerSettings(String brokers) {
    boolean zstd = this == NESTED;
    return Map.ofEntries(
        Map.entry("bootstrap.servers", brokers),
        Map.entry("compression.type", zstd ? "zstd" : "none"),
        Map.entry("batch.size", zstd ? 64 << 10 : 512 << 10),
        Map.entry("linger.ms", 100));
  }

  String tableName() {
    return name().toLowerCase(Locale.ROOT) + "_rows";
  }

  /** The name on the command line. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
